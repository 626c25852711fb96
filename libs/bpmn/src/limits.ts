/** Each is well above real use, and is enforced with an error that names it. */
export const LIMITS = {
  modelCharacters: 5_000_000,
  modelElements: 100_000,
  modelDepth: 64,
  expressionCharacters: 10_000,
  expressionDepth: 100,
  /** Of one variable, as JSON. */
  variableCharacters: 1_000_000,
  variableDepth: 64,
  /** Of a user or a group. */
  nameCharacters: 255,
  liveTokens: 10_000,
  loopInstances: 5_000,
  callDepth: 32,
  /** How often one command may enter one element, and how many it may enter in all, before every token waits. */
  visitsPerCommand: 10_000,
  stepsPerCommand: 100_000,
  /** How many triggers may each fire the next. */
  triggerDepth: 20,
  /** How many instances the triggers of one transaction may start or move. */
  triggeredPerTransaction: 10_000,
} as const;
