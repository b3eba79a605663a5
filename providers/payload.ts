// Reading JSON that another program wrote, where any field may be missing or of another type.
export type Fields = Readonly<Record<string, unknown>>;

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

/** The first of the values that is a string with something in it. */
export function textOf(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === "string" && value !== "");
}

/** An id goes back on a command line at the next launch, so it must not read as an option. */
export function conversationOf(...values: unknown[]): string | undefined {
  const id = textOf(...values);
  return id && /^\w[\w.:-]{0,127}$/.test(id) ? id : undefined;
}
