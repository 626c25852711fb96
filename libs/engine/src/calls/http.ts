import type { HttpRequest, HttpResponse } from '@countersign/bpmn';

const MAX_REDIRECTS = 5;
const MAX_BODY_BYTES = 900_000;
const REDIRECTS = [301, 302, 303, 307, 308];

/** Sends the requests of HTTP tasks, to the hosts that the service's settings list and to no others. */
export class HttpCalls {
  /** Each is `host`, for HTTPS on port 443, or an origin such as `http://host:8080`. */
  private readonly origins: Set<string>;

  constructor(allowed: string[]) {
    this.origins = new Set(allowed.flatMap(originsOf));
  }

  /** Resolves with a `failure` if the other side gave no usable answer. A request that may not be sent throws. */
  async send(request: HttpRequest, idempotencyKey: string, giveUp: AbortSignal): Promise<HttpResponse> {
    const signal = request.timeoutMs
      ? AbortSignal.any([giveUp, AbortSignal.timeout(request.timeoutMs)])
      : giveUp;
    let { method, body, headers } = request;
    let url = this.allowed(request.url);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const sent = new Headers(headers);
      sent.set('Idempotency-Key', encodeURI(idempotencyKey));
      const hasBody = method !== 'GET' && method !== 'HEAD';
      const outgoing = new Request(url, {
        method,
        headers: sent,
        body: hasBody ? body : undefined,
        redirect: 'manual',
      });
      let response: Response;
      try {
        response = await fetch(outgoing, { signal });
        const redirected =
          request.followRedirects && REDIRECTS.includes(response.status) && response.headers.has('location');
        if (!redirected) return await read(response);
        await response.body?.cancel();
      } catch (error) {
        const { cause, message } = error as Error & { cause?: { code?: string } };
        return failed(`The call to ${url.host} failed: ${cause?.code ?? message}`);
      }
      const next = this.allowed(response.headers.get('location') ?? '', url);
      // Any header may be a credential, so none follows to another origin.
      if (next.origin !== url.origin)
        headers = headers.filter(([name]) => /^(accept|content-type)$/i.test(name));
      if (response.status < 307 && method !== 'HEAD') [method, body] = ['GET', undefined];
      url = next;
    }
    return failed(`The call was redirected more than ${MAX_REDIRECTS} times.`);
  }

  private allowed(address: string, base?: URL): URL {
    if (!URL.canParse(address, base?.href)) throw new Error('The address of the request is not a URL.');
    const url = new URL(address, base);
    if (url.username || url.password)
      throw new Error('Credentials belong in a header, and not in the address.');
    if (this.origins.has(`${url.protocol}//${url.host}`)) return url;
    throw new Error(
      `${url.protocol}//${url.host} is not among the hosts that COUNTERSIGN_HTTP_ALLOWED_HOSTS lists.`,
    );
  }
}

/** `host` allows HTTPS alone. `host:port` allows both schemes on that port. */
function originsOf(entry: string): string[] {
  const schemes = entry.includes('://') ? [''] : /:\d+$/.test(entry) ? ['https://', 'http://'] : ['https://'];
  return schemes.map((scheme) => {
    const url = URL.canParse(scheme + entry) ? new URL(scheme + entry) : undefined;
    if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` && !entry.includes('*'))
      return url.origin;
    throw new Error(`An allowed host is a name, a name and a port, or an origin, and not "${entry}".`);
  });
}

async function read(response: Response): Promise<HttpResponse> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) throw new Error(`a response may have ${MAX_BODY_BYTES} bytes.`);
    chunks.push(chunk);
  }
  return {
    status: response.status,
    reason: response.statusText,
    headers: [...response.headers].map(([name, value]) => `${name}: ${value}`).join('\n'),
    body: new TextDecoder().decode(Buffer.concat(chunks)),
  };
}

function failed(failure: string): HttpResponse {
  return { status: 0, reason: '', headers: '', body: '', failure };
}
