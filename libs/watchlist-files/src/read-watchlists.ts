import { parse } from 'node:path';
import { refuse, type ListFile, type ReadList, type TextFile } from './list-file.js';
import { isOfacCsv, readOfacCsv } from './ofac-csv.js';
import { readOfacXml } from './ofac-xml.js';
import { readOwnCsv } from './own-csv.js';
import { readOwnJson } from './own-json.js';
import { readUnXml } from './un-xml.js';
import { rootOf } from './xml-records.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/**
 * Reads lists as their publishers give them, and knows each file by its content. OFAC's CSV files make one list
 * together; every other file is a list. If any file is at fault, it throws a `Refusal` that names it.
 */
export async function readWatchlists(files: ListFile[], source?: string): Promise<ReadList[]> {
  if (files.length === 0) refuse({ name: 'files' }, 'name at least one file');
  const texts = files.map(decode);
  const ofacFiles = texts.filter(isOfacCsv);
  const lists: ReadList[] = [];
  for (const name of new Set(ofacFiles.map(ofacSource))) {
    const set = ofacFiles.filter((file) => ofacSource(file) === name);
    lists.push({ source: name, ...(await readOfacCsv(set)) });
  }
  for (const file of texts.filter((text) => !isOfacCsv(text))) {
    const list = await readOne(file);
    if (list.entries.length === 0) refuse(file, 'has no entries, and an empty list would clear everybody');
    if (lists.some((other) => other.source === list.source))
      refuse(file, `is a second list for the source ${list.source}`);
    lists.push(list);
  }
  if (source === undefined) return lists;
  if (lists.length > 1) refuse({ name: 'source' }, `names one list, but these files hold ${lists.length}`);
  return lists.map((list) => ({ ...list, source }));
}

function decode(file: ListFile): TextFile {
  let text: string;
  try {
    text = utf8.decode(file.content);
  } catch {
    refuse(file, 'is not in UTF-8, or is cut off in the middle of a letter; save it as UTF-8');
  }
  if (text.replace('\x1a', '').trim() === '')
    refuse(file, 'is empty, and an empty list would clear everybody');
  return { name: file.name, text };
}

async function readOne(file: TextFile): Promise<ReadList> {
  if (/^\s*</.test(file.text)) {
    const root = rootOf(file);
    if (root === 'sdnList') return { source: ofacSource(file), ...(await readOfacXml(file)), warnings: [] };
    if (root === 'CONSOLIDATED_LIST') return { source: 'un', ...(await readUnXml(file)), warnings: [] };
    refuse(file, `is XML with the root <${root}>, which is neither OFAC's SDN.XML nor the UN's list`);
  }
  const source = parse(file.name)
    .name.toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
  if (/^\s*[[{]/.test(file.text)) return { source, entries: readOwnJson(file), warnings: [] };
  return { source, ...(await readOwnCsv(file)) };
}

/** OFAC's other lists come in the same formats, as CONS_PRIM.CSV or CONSOLIDATED.XML, and must not replace the SDN. */
function ofacSource({ name }: TextFile): string {
  return /^cons/i.test(name) ? 'ofac-consolidated' : 'ofac-sdn';
}
