export interface KnownDifference {
  /** Its row in docs/flowable.md, which gives the reason. */
  name: string;
  /** The scenarios that show it. */
  scenario: RegExp;
  /** The whole of the difference, so that nothing else hides behind it. */
  difference: RegExp;
}

export const KNOWN_DIFFERENCES: KnownDifference[] = [
  {
    name: 'Text in a JSON list',
    scenario: /testParallelUserTasksBasedOnCollection|testUseSignalForExceptionsBetweenParallelPaths/,
    difference:
      /^(only Countersign: task [^;]*"assignee":"\w+"[^;]*; )+(only Flowable: task [^;]*"assignee":"\\"\w+\\""[^;]*(; |$))+$/,
  },
  {
    name: 'Initiator',
    scenario: /Vacation_request/,
    difference:
      /^only Countersign: variable \S+employeeName = "operator"; only Flowable: variable \S+ = "clerk"$/,
  },
  {
    name: 'Decimals',
    scenario: /^probe decimals$/,
    difference: /^only Countersign: variable \S+ = 0\.3; only Flowable: variable \S+ = 0\.30000000000000004$/,
  },
  { name: 'Retry count', scenario: /^probe retry-cycle$/, difference: /^only Countersign: 5 tries of a$/ },
  {
    name: 'Link events',
    scenario: /^probe link$/,
    difference: /^Flowable refuses the model.*no-eventdefinition/s,
  },
  {
    name: 'Conditional events',
    scenario: /^probe condition$/,
    difference: /^only Countersign: task last [^;]*$/,
  },
  { name: 'Compensation', scenario: /^probe compensation$/, difference: /^only Flowable: task last [^;]*$/ },
  {
    name: 'A cancelled transaction',
    scenario: /^probe cancel-by-hand$/,
    difference: /^only Countersign: task aUndo .*violates foreign key constraint/s,
  },
  {
    name: 'An event sub-process under a boundary event',
    scenario: /^probe event-sub-process-and-boundary$/,
    difference:
      /^only Countersign: (timer late|task last [^;]*; only Flowable: signal [^;]*; only Flowable: timer late)$/,
  },
  {
    name: 'An event sub-process that stops listening',
    scenario: /^probe event-sub-process-and-(multi-instance|async-leave)$|^random (55|1136)$/,
    difference: /^only Countersign: (signal|message) \w+ at (handlerStart|startEvent\d+)$/,
  },
];
