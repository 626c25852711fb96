import type { Config, ModdleElement, Resolver, RuleFactory } from 'bpmnlint/lib/types';
import { Writer } from 'moddle-xml';
import { ENGINE_REFUSES, lint, type Finding } from './lint.js';
import { RULES } from './rules/index.js';
import type { LintOptions } from './subject.js';

/**
 * The rules as a bpmnlint plugin, ready for `new Linter(…)` or for bpmn-js-bpmnlint. They judge the graph that the
 * engine compiles from the diagram, so a modeller and a deployment cannot disagree.
 */
export function bpmnlintOptions(options: LintOptions = {}): { config: Config; resolver: Resolver } {
  let last: { xml: string; findings: Finding[] } | undefined;
  function findingsIn(definitions: ModdleElement): Finding[] {
    const { xml } = new Writer({ format: true }).toXML(definitions);
    if (last?.xml !== xml) last = { xml, findings: lint(xml, options).findings };
    return last.findings;
  }

  const ruleNamed =
    (name: string): RuleFactory =>
    () => ({
      check(node: { $type: string; id: string }, reporter) {
        if (node.$type !== 'bpmn:Definitions') return;
        for (const { rule, elementId, message } of findingsIn(node)) {
          if (rule === name) reporter.report(elementId ?? node.id, message);
        }
      },
    });

  const severities = Object.entries({ [ENGINE_REFUSES]: { severity: 'error' }, ...RULES });
  const config: Config = {
    rules: Object.fromEntries(
      severities.map(([name, { severity }]) => [
        `countersign/${name}`,
        severity === 'error' ? 'error' : 'warn',
      ]),
    ),
  };
  return {
    config,
    resolver: { resolveRule: (_plugin, name) => ruleNamed(name), resolveConfig: () => config },
  };
}
