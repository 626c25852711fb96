/** Elements and attributes that describe a model to people or to tools, and mean nothing when it runs. */
const DESCRIPTIVE = new Set(
  `id name documentation incoming outgoing laneSet textAnnotation association group category auditing monitoring
   dataObjectReference dataStoreReference property isClosed processType gatewayDirection isImmediate
   ioSpecification dataOutput dataInput inputSet outputSet method textFormat evaluatesToTypeRef
   vendor:properties vendor:historyTimeToLive vendor:versionTag vendor:isStartableInTasklist vendor:modelerTemplate
   vendor:modelerTemplateVersion vendor:formFieldValidation vendor:diagramRelationId
   vendor:localization vendor:isEagerExecutionFetching vendor:noWaitStatesAsyncLeave vendor:jobPriority vendor:modelerTemplateIcon
   vendor:fallbackToDefaultTenant vendor:jobCategory vendor:historyLevel vendor:includeInHistory vendor:taskPriority
   vendor:task-candidates-type vendor:work-form-field-validation vendor:formRefVersion
   vendor:extensionId vendor:parallelInSameTransaction`.split(/\s+/),
);

/** Attributes that tools write out with the value that changes nothing. */
const DEFAULTS = new Map([
  ['startQuantity', '1'],
  ['completionQuantity', '1'],
  ['isForCompensation', 'false'],
  ['triggeredByEvent', 'false'],
  ['parallelMultiple', 'false'],
  ['instantiate', 'false'],
  ['isInterrupting', 'true'],
  ['vendor:triggerable', 'false'],
  ['vendor:autoStoreVariables', 'false'],
  ['behavior', 'All'],
  ['vendor:inheritVariables', 'false'],
  ['language', 'juel'],
]);

export function isHarmless(name: string, value?: string): boolean {
  if (DESCRIPTIVE.has(name) || value === '') return true;
  if (name === 'implementation') return value?.startsWith('##') === true;
  return value !== undefined && DEFAULTS.get(name) === value;
}
