// Walking a schema beside the data that it describes.
import * as z from "zod";
import { isTable, type Path } from "./toml-lines.js";

/** What the data must look like, without defaults and transforms. Of a union, the side that is a table or a list. */
export function shapeOf(schema: z.core.$ZodType | undefined): z.core.$ZodType | undefined {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault)
    return shapeOf(schema.unwrap());
  if (schema instanceof z.ZodPipe) return shapeOf(schema.in instanceof z.ZodTransform ? schema.out : schema.in);
  if (schema instanceof z.ZodUnion) return schema.options.map(shapeOf).find(holdsOthers) ?? schema;
  return schema;
}

export function holdsOthers(shape: z.core.$ZodType | undefined): boolean {
  return shape instanceof z.ZodObject || shape instanceof z.ZodRecord || shape instanceof z.ZodArray;
}

export function shapeAt(schema: z.core.$ZodType | undefined, [key, ...rest]: Path): z.core.$ZodType | undefined {
  const shape = shapeOf(schema);
  if (key === undefined) return shape;
  if (shape instanceof z.ZodObject) return shapeAt(shape.shape[key], rest);
  if (shape instanceof z.ZodRecord) return shapeAt(shape.valueType, rest);
  return shape instanceof z.ZodArray ? shapeAt(shape.element, rest) : undefined;
}

export function keysAt(schema: z.core.$ZodType, path: Path): string[] {
  const shape = shapeAt(schema, path);
  return shape instanceof z.ZodObject ? Object.keys(shape.shape) : [];
}

/** A key as the schema spells it: `Brake-Chain` is `brake_chain`, and among key bindings `C-b` is `Ctrl-b`. */
function spelling(key: string, shape: z.core.$ZodType | undefined): string {
  if (shape instanceof z.ZodRecord) return String(z.safeParse(shape.keyType, key).data ?? key);
  const plain = key.toLowerCase().replaceAll("-", "_");
  return shape instanceof z.ZodObject && Object.hasOwn(shape.shape, plain) ? plain : key;
}

/** The data with the schema's spelling of each key. `note` hears of every path, both ways. */
export function respelt(
  data: unknown,
  schema: z.core.$ZodType,
  note: (path: Path, written: Path) => void,
  path: Path = [],
  written: Path = [],
): unknown {
  const shape = shapeAt(schema, path);
  if (!holdsOthers(shape) || !(isTable(data) || Array.isArray(data))) return data;
  const entries = Object.entries(data).map(([key, value]) => {
    const own = spelling(key, shape);
    note([...path, own], [...written, key]);
    return [own, respelt(value, schema, note, [...path, own], [...written, key])] as const;
  });
  return Array.isArray(data) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}
