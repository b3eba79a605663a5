import { existsSync, readdirSync } from "node:fs";
import { roomFolder, roomsFolder } from "../shared/places.js";
import { Refusal } from "../shared/refusal.js";
import { suggestion } from "../shared/text.js";

export function existingFolder(room: string): string {
  const folder = roomFolder(room);
  if (existsSync(folder)) return folder;
  const rooms = existsSync(roomsFolder()) ? readdirSync(roomsFolder()) : [];
  throw new Refusal(`There is no room ${room}. ${suggestion(room, rooms, "-r ")}`);
}
