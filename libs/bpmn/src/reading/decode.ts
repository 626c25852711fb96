/** By its byte order mark, or else its XML declaration, or else as UTF-8. */
export function decodeText(content: Uint8Array): string {
  const head = new TextDecoder('latin1').decode(content.subarray(0, 200));
  if (head.startsWith('\xff\xfe')) return new TextDecoder('utf-16le').decode(content);
  if (head.startsWith('\xfe\xff')) return new TextDecoder('utf-16be').decode(content);
  const declared = /^<\?xml[^>]*encoding=["'](iso-8859-(?:1|2|15)|windows-125[0-8])["']/i.exec(head)?.[1];
  return new TextDecoder(declared ?? 'utf-8').decode(content);
}
