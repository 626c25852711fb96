/** What a task does, for those who inspect a model without running it. */
export interface TaskTraits {
  formKey?: string;
  /** The handler that does its work. A job calls it before it locks the instance. */
  handler?: string;
}
