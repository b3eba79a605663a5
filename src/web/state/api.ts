// Calls to the room. The cookie says who calls.
export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 if no answer came. */
    readonly status: number,
  ) {
    super(message);
  }
}

export async function request<Result>(path: string, init?: RequestInit): Promise<Result> {
  const response = await fetch(path, init).catch(() => {
    throw new ApiError("The room does not answer.", 0);
  });
  const body = await response.json().catch(() => ({}));
  if (!response.ok) throw new ApiError(body?.error ?? `The room answered ${response.status}.`, response.status);
  return body;
}

interface Options {
  readonly files?: readonly File[];
  /** A call that is sent again with the same key takes effect once. */
  readonly key?: string;
  readonly signal?: AbortSignal;
}

export function post<Result>(path: string, input: object, { files = [], key, signal }: Options = {}): Promise<Result> {
  const headers = new Headers(key ? { "Idempotency-Key": key } : {});
  const json = JSON.stringify(input);
  const form = new FormData();
  form.set("input", json);
  for (const file of files) form.append("attach", file);
  if (files.length === 0) headers.set("Content-Type", "application/json");
  return request(path, { method: "POST", headers, signal, body: files.length > 0 ? form : json });
}

/** Runs a command, and resolves to what its `--json` prints. */
export function call<Result = unknown>(command: string, input: object = {}, options?: Options): Promise<Result> {
  return post(`/api/${command.replace(" ", "/")}`, input, options);
}
