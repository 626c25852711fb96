import type { Icon } from '@tabler/icons-react';
import type { ComponentType } from 'react';
import type { RouteObject } from 'react-router';

/**
 * What a folder adds to the console, as the default export of its `area.ts`. That file is loaded at the start,
 * so it imports its pages only through `page`.
 */
export interface Area {
  /** Its place in the navigation, the lowest first. */
  order: number;
  sections: Section[];
  routes: RouteObject[];
}

export interface Section {
  to: string;
  label: string;
  icon: Icon;
  /** Who is offered it: holders of any of these, or everybody. The services decide what a person may do. */
  roles?: string[];
  /** Other paths that belong to it. */
  also?: string[];
}

/** A route whose code is fetched when it is first opened. A `wide` page takes the whole window. */
export function page(path: string, load: () => Promise<ComponentType>, { wide = false } = {}): RouteObject {
  return { path, handle: { wide }, lazy: { Component: load } };
}
