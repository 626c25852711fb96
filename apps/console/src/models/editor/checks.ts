import { Form, compile } from '@countersign/bpmn';
import { readDecisions } from '@countersign/dmn';
import { asRefusal, lint, type Report } from '@countersign/lint';
import type { ModelFile } from '../catalogue.js';

/** What a deployment of these files would be told, by file name. Only the service knows which handlers it has. */
export function check(files: ModelFile[], isReview: boolean): Map<string, Report> {
  const forms = new Map<string, Form>();
  const reports = new Map<string, Report>();
  for (const { name, kind, text } of files.filter((file) => file.kind !== 'process')) {
    let problems: Parameters<typeof asRefusal>[0][] = [];
    try {
      if (kind === 'decision') ({ problems } = readDecisions(text));
      else if (kind === 'record-type') JSON.parse(text);
      else {
        const form = Form.parse(text);
        forms.set(form.id, form).set(name, form);
      }
    } catch (error) {
      problems = [{ elementId: undefined, line: 1, message: (error as Error).message }];
    }
    reports.set(name, { processes: [], findings: problems.map(asRefusal) });
  }

  const diagrams = files.filter(({ kind }) => kind === 'process');
  const others = diagrams.flatMap(({ text }) => compile(text).processes);
  const reviews = isReview ? others.slice(0, 1).map(({ key }) => key) : [];
  for (const { name, text } of diagrams) reports.set(name, lint(text, { forms, others, reviews }));
  return reports;
}
