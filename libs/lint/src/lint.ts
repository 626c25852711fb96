import { compile, type ModelProblem, type ProcessModel } from '@countersign/bpmn';
import { RULES } from './rules/index.js';
import { segmentsOf, type Segment } from './segments.js';
import { subjectsOf, type LintOptions, type Rule } from './subject.js';

export interface Finding extends ModelProblem {
  rule: string;
  /** An error refuses a deployment. */
  severity: Rule['severity'];
}

export interface Report {
  processes: { key: string; segments: Segment[] }[];
  findings: Finding[];
}

/** The rule under which the engine's own refusals are reported. */
export const ENGINE_REFUSES = 'engine-refuses';

/** Checks a BPMN file. One that the engine refuses has no graph, so its refusals are all that is found. */
export function lint(xml: string, options: LintOptions = {}): Report {
  const { processes, problems } = compile(xml);
  return {
    processes: processes.map((model) => ({ key: model.key, segments: segmentsOf(model) })),
    findings: [...problems.map(asRefusal), ...lintProcesses(xml, processes, options)],
  };
}

/** For a caller that has compiled `xml` already, as a deployment has. */
export function lintProcesses(xml: string, processes: ProcessModel[], options: LintOptions = {}): Finding[] {
  if (processes.length === 0) return [];
  const findings: Finding[] = [];
  for (const subject of subjectsOf(xml, processes, options)) {
    for (const [name, rule] of Object.entries(RULES)) {
      for (const [{ id, line }, message] of rule.check(subject)) {
        findings.push({ rule: name, severity: rule.severity, elementId: id, line, message });
      }
    }
  }
  return findings.sort((a, b) => a.line - b.line);
}

export function asRefusal(problem: ModelProblem): Finding {
  return { rule: ENGINE_REFUSES, severity: 'error', ...problem };
}
