import { Anchor } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import { LIVE } from '../api/live.js';
import { useProcessApi } from '../api/process-api.js';
import type { List } from '../api/shapes.js';
import { formatTotal } from '../format/count.js';
import { Notice } from '../ui/notice.js';

/** A question as its addressee sees it. */
export interface AskedQuestion {
  id: string;
  askedAt: string;
  askedBy: string | null;
  group: string | null;
  lines: string[];
  about: { businessKey?: string; counterparty?: string; amount?: string; currency?: string };
}

export function useAwaited() {
  const api = useProcessApi();
  return useQuery({
    ...LIVE,
    queryKey: ['questions'],
    queryFn: () => api.get<List<AskedQuestion>>('questions'),
  });
}

export function AwaitedAnswers() {
  const { data } = useAwaited();
  if (!data?.total) return null;
  const title = data.total === 1 ? 'A question waits' : `${formatTotal(data)} questions wait`;
  return (
    <Notice tone="blue" title={`${title} for your answer`}>
      <Anchor component={Link} to="/questions" underline="always">
        Read and answer
      </Anchor>
    </Notice>
  );
}
