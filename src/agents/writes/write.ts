import { isAbsolute } from "node:path";

export interface Write {
  /** With its links and `..` as they were written. */
  readonly path: string;
  /** It removes, moves or replaces the name itself: a link is not followed, and a folder goes with all below it. */
  readonly isOfName?: boolean;
}

/** Unlike `resolve`, this keeps `link/..`, which only the file system can read. */
export function from(folder: string, path: string): string {
  return isAbsolute(path) ? path : `${folder}/${path}`;
}
