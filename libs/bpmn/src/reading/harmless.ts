/** Elements and attributes that describe a model to people or to tools, and mean nothing when it runs. */
const DESCRIPTIVE = new Set(
  `id name documentation incoming outgoing laneSet textAnnotation association group category auditing monitoring
   dataObjectReference dataStoreReference property isClosed processType gatewayDirection isImmediate
   textFormat evaluatesToTypeRef
   vendor:properties vendor:historyTimeToLive vendor:versionTag vendor:isStartableInTasklist vendor:modelerTemplate
   vendor:modelerTemplateVersion vendor:formFieldValidation vendor:diagramRelationId`.split(/\s+/),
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
  ['language', 'juel'],
]);

export function isHarmless(name: string, value?: string): boolean {
  if (DESCRIPTIVE.has(name) || value === '') return true;
  if (name === 'implementation') return value?.startsWith('##') === true;
  return value !== undefined && DEFAULTS.get(name) === value;
}
