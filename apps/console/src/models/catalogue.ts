import { path } from '@countersign/client';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useProcessApi, type Query } from '../api/process-api.js';

export type Kind = 'process' | 'decision' | 'record-type' | 'form';

export const KIND_NAMES: Record<Kind, string> = {
  process: 'Process',
  decision: 'Decision',
  'record-type': 'Record type',
  form: 'Form',
};

export interface ModelFile {
  name: string;
  kind: Kind;
  text: string;
}

export interface DeployedFile extends ModelFile {
  keys: string[];
  deploymentId: string;
}

export interface Part {
  kind: Kind;
  key: string;
  name: string | null;
  version: number | null;
}

export interface Model extends Part {
  id: string;
  /** Null while it has only been proposed. */
  deploymentId: string | null;
  liveAt: string | null;
  deployedBy: string | null;
  approvedBy: string | null;
  guarded: boolean;
  review: boolean;
  proposals: number;
}

export interface Change {
  id: string;
  note: string | null;
  state: 'proposed' | 'live' | 'replaced' | 'refused' | 'withdrawn' | 'deleted';
  /** Null for what came with the product. */
  deployedBy: string | null;
  deployedAt: string;
  approved: boolean;
  approvedBy: string | null;
  approvedAt: string | null;
  closedBy: string | null;
  refusal: string | null;
  warnings: { field: string; message: string }[];
  parts: Part[];
}

export interface WholeChange extends Change {
  files: DeployedFile[];
  /** What a proposal would replace, or what any other change did. */
  before: DeployedFile[];
  overtaken: string[];
  dependencies: { id: string; deployedBy: string; keys: string[] }[];
}

export const CATALOGUE = 'catalogue';
const REFRESH_MS = 10_000;

function useCatalogue<Answer>(route: string, query?: Query, enabled = true) {
  const api = useProcessApi();
  return useQuery({
    queryKey: [CATALOGUE, route, query],
    queryFn: () => api.get<Answer>(`repository/${route}`, query),
    enabled,
    refetchInterval: REFRESH_MS,
    ...(query && { placeholderData: keepPreviousData<Answer> as never }),
  });
}

export interface Listed<Row> {
  data: Row[];
  total: number;
  start: number;
}

export const useModels = (query: Query) => useCatalogue<Listed<Model>>('catalogue', query);
export const useChanges = (query: Query) =>
  useCatalogue<Listed<Change>>('changes', { order: 'desc', ...query });
export const useChange = (id = '') => useCatalogue<WholeChange>(path`changes/${id}`);
export const useModel = (kind = '', key = '', { enabled = true } = {}) =>
  useCatalogue<Model & { files: DeployedFile[] }>(path`catalogue/${kind}/${key}`, undefined, enabled);

export const nameOf = ({ name, key }: Part): string => name ?? key;
export const addressOf = ({ kind, key }: Part): string => path`/models/${kind}/${key}`;
export const titleOf = ({ parts: [first] }: Change): string => (first ? nameOf(first) : 'A change');
export const BACK_TO_MODELS = { to: '/models', label: 'Back to the models' };
