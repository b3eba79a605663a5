export interface Page<Item> {
  readonly messages: Item[];
  readonly next: string | null;
}

/** The room cuts a long search short, so that other calls get their turn. This goes on until the page is full. */
export async function fullPage<Item>(
  { limit, cursor }: { limit: number; cursor?: string | undefined },
  signal: AbortSignal,
  read: (rest: { limit: number; cursor: string | undefined }) => Promise<Page<Item>>,
): Promise<Page<Item>> {
  let { messages, next } = await read({ limit, cursor });
  while (next !== null && messages.length < limit && !signal.aborted) {
    const more = await read({ limit: limit - messages.length, cursor: next });
    [messages, next] = [[...messages, ...more.messages], more.next];
  }
  return { messages, next };
}
