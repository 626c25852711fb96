import type { UseQueryResult } from '@tanstack/react-query';
import { UnansweredPage } from '../ui/query-states.js';
import { BACK_TO_MODELS } from './catalogue.js';

/** The page of a model or a change, until it has loaded. */
export function Waiting({ query, what }: { query: UseQueryResult; what: string }) {
  return <UnansweredPage title="Models" back={BACK_TO_MODELS} query={query} what={what} />;
}
