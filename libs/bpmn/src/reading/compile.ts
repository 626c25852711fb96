import type { ProcessModel } from '../model.js';
import { isHarmless } from './harmless.js';
import { readProcess } from './read-process.js';
import { Reader, type ModelProblem } from './reader.js';
import { XmlElement, XmlError } from './xml.js';

export interface Compiled {
  /** Empty if there is any problem: a model that cannot be run whole is not run at all. */
  processes: ProcessModel[];
  problems: ModelProblem[];
}

/** Reads, checks and compiles the executable processes of a BPMN 2.0 file. */
export function compile(xml: string): Compiled {
  const reader = new Reader();
  try {
    const processes = readDefinitions(XmlElement.parse(xml), reader);
    const problems = reader.problems.sort((a, b) => a.line - b.line);
    return { processes: problems.length === 0 ? processes : [], problems };
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    return { processes: [], problems: [{ elementId: undefined, line: error.line, message: error.message }] };
  }
}

function readDefinitions(definitions: XmlElement, reader: Reader): ProcessModel[] {
  if (definitions.name !== 'definitions') {
    throw new XmlError(
      `Expected BPMN 2.0 <definitions>, but found <${definitions.written}>.`,
      definitions.line,
    );
  }
  reader.declare(definitions);
  const executable = definitions
    .children('process')
    .filter((xml) => reader.flag(xml, 'isExecutable') ?? true);
  if (executable.length === 0) reader.refuse(definitions, 'The file has no executable process.');

  return executable.map((xml) => {
    const model = readProcess(xml, reader);
    for (const { at, what } of xml.unread(isHarmless))
      reader.refuse(at, `The engine cannot run ${what} here.`);
    // A graph with a part missing would draw complaints that mislead.
    if (reader.problems.length > 0) return model;
    for (const node of model.nodes.values()) {
      for (const message of node.processor.check?.(node, model) ?? []) {
        reader.problems.push({ elementId: node.id, line: node.line, message });
      }
    }
    return model;
  });
}
