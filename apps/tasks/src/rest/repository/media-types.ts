import { extname } from 'node:path';

/** An uploaded file is never served as something that a browser would run. */
const MEDIA_TYPES: Partial<Record<string, string>> = {
  '.bpmn': 'application/xml',
  '.xml': 'application/xml',
  '.dmn': 'text/xml',
  '.json': 'application/json',
  '.form': 'application/json',
  '.png': 'image/png',
};

export function mediaTypeOf(name: string): string {
  return MEDIA_TYPES[extname(name).toLowerCase()] ?? 'application/octet-stream';
}
