export type TokenProvider = string | (() => string | Promise<string>);

/** A service answered, and not with success. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** The fields at fault, if the service named any. */
    readonly problems: { field: string; message: string }[],
    /** The task service's name for the refusal, such as `task-closed`. */
    readonly code?: string,
    /** The whole answer. */
    readonly body: object = {},
  ) {
    super(message);
    this.name = 'ApiError';
  }
}

/** The payment service's problem document, or the task service's Flowable-style error. */
interface ErrorBody {
  detail?: string;
  errors?: { field: string; detail: string }[];
  exception?: string;
  code?: string;
  problems?: ApiError['problems'];
}

export interface Call {
  /** A form, a file or a stream is sent as it is, and anything else as JSON. */
  body?: object | undefined;
  query?: Record<string, string | number | boolean | undefined>;
  signal?: AbortSignal | undefined;
}

/** One service, called with a token. */
export class Http {
  constructor(
    private readonly baseUrl: string,
    private readonly token: TokenProvider,
  ) {}

  async json<Result>(method: string, path: string, call: Call = {}): Promise<Result> {
    const text = await (await this.send(method, path, call)).text();
    return (text === '' ? undefined : JSON.parse(text)) as Result;
  }

  async send(method: string, path: string, { body, query = {}, signal }: Call): Promise<Response> {
    const url = new URL(this.baseUrl.replace(/\/$/, '') + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const token = typeof this.token === 'string' ? this.token : await this.token();
    const isStream = body instanceof ReadableStream;
    const isJson = body !== undefined && !(isStream || body instanceof FormData || body instanceof Blob);
    const type = isJson
      ? 'application/json'
      : (isStream || body instanceof Blob) && 'application/octet-stream';
    const response = await fetch(url, {
      method,
      signal,
      headers: { authorization: `Bearer ${token}`, ...(type && { 'content-type': type }) },
      body: isJson ? JSON.stringify(body) : (body as Blob | undefined),
      // If a redirect might be followed, `fetch` keeps a copy of the whole stream.
      ...(isStream && { duplex: 'half', redirect: 'error', window: null }),
    });
    if (response.ok) return response;

    const error = (await response.json().catch(() => ({}))) as ErrorBody;
    const problems =
      error.errors?.map(({ field, detail }) => ({ field, message: detail })) ?? error.problems ?? [];
    throw new ApiError(
      response.status,
      error.detail ?? error.exception ?? `HTTP ${response.status}`,
      problems,
      error.code,
      error,
    );
  }
}

/** A path whose values stay values, whatever characters they hold. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

export interface NamedFile {
  name: string;
  content: string | Uint8Array<ArrayBuffer> | Blob;
}

export function formOf(files: NamedFile[]): FormData {
  const form = new FormData();
  for (const { name, content } of files) form.append(name, new Blob([content]), name);
  return form;
}
