// npm run conformance -- CORPUS
import { readPaymentFiles } from './corpus/payment-files.js';
import { modelsOf, type CorpusModel } from './corpus/scenarios.js';
import { judge } from './report.js';
import { screeningSuites } from './screening/suite.js';
import { checkCamt053 } from './suites/camt053.js';
import { runDmnTck } from './suites/dmn-tck.js';
import { readMiwg } from './suites/miwg.js';
import { comparePain001 } from './suites/pain001.js';
import { checkPain002 } from './suites/pain002.js';
import type { Result } from './suites/result.js';
import { runToEnd } from './suites/run-models.js';
import { Workbench } from './workbench.js';

/** Each result that is known to fail, by its name, with the reason. */
const KNOWN_GAPS = new Map<string, string>();

try {
  const [corpus] = process.argv.slice(2);
  if (!corpus) throw new Error('Name the folder of the corpus: npm run conformance -- FOLDER');
  const [tests, approvals] = [modelsOf(corpus, 'flowable-engine'), modelsOf(corpus, 'approvals')];

  const ran = await Workbench.use(async (bench) => {
    const engine = await bench.countersign([...tests, ...approvals].flatMap(({ javaNames }) => javaNames));
    const runAll = async (models: CorpusModel[]) => {
      const results: Result[] = [];
      for (const { scenario } of models) results.push(await runToEnd(engine, scenario));
      return results;
    };
    return { tests: await runAll(tests), approvals: await runAll(approvals) };
  });

  const files = await readPaymentFiles(corpus);
  const { table, faults } = judge(
    [
      { title: 'MIWG files accepted, or refused with a reason', size: 91, results: readMiwg(corpus) },
      { title: "Flowable's test models run to their end", size: 60, results: ran.tests },
      { title: 'Approval models run to their end', size: 16, results: ran.approvals },
      { title: 'DMN TCK level 2 cases', size: 116, results: runDmnTck(corpus) },
      { title: 'pain.001 files read as expected', size: 9, results: comparePain001(corpus, files) },
      {
        title: 'pain.002 reports that meet the schema',
        size: 10,
        results: await checkPain002(corpus, files),
      },
      { title: 'camt.053 statements that meet the schema', size: 5, results: await checkCamt053(corpus) },
      ...(await screeningSuites(corpus)),
    ],
    KNOWN_GAPS,
  );
  for (const { scenario, stubs } of [...tests, ...approvals]) {
    for (const stub of stubs) console.log(`stub  ${scenario.name}: ${stub}`);
  }
  console.log(table);
  if (faults.length > 0) throw new Error(['', 'Conformance failed:', ...faults].join('\n'));
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
