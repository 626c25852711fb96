import type { Access } from '@countersign/auth';
import { RequestMethod, type Type } from '@nestjs/common';
import {
  HTTP_CODE_METADATA,
  METHOD_METADATA,
  PATH_METADATA,
  ROUTE_ARGS_METADATA,
} from '@nestjs/common/constants.js';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum.js';
import { MetadataScanner } from '@nestjs/core';
import { z } from 'zod';
import { accessOf } from '../access.js';

/** The schemas that a route's input is checked by. */
export interface RequestSchemas {
  params?: z.ZodType;
  query?: z.ZodType;
  body?: z.ZodType;
  /** A multipart body: its fields, beside its files. */
  form?: z.ZodType;
  /** The body may be a file itself. */
  file?: true;
}

export interface Route extends RequestSchemas {
  method: string;
  /** Such as `/v1/payments/:correlationId`. */
  path: string;
  controller: string;
  handler: string;
  access: Access | 'public';
  /** `2XX` if the handler chooses it. */
  status: string;
}

interface Argument {
  /** The name of the one parameter that it takes. */
  data?: string;
  schema?: z.ZodType;
}

type Handler = () => unknown;

/** A controller's routes, from the same marks by which Nest serves, guards and validates them. */
export function routesOf(controller: Type): Route[] {
  const prototype = controller.prototype as Record<string, Handler>;
  return new MetadataScanner().getAllMethodNames(prototype).flatMap((name) => {
    const handler = prototype[name] as Handler;
    const method = Reflect.getMetadata(METHOD_METADATA, handler) as RequestMethod | undefined;
    if (method === undefined) return [];
    const taken = (kind: RouteParamtypes) => argumentsOf(controller, name, kind);
    const usual = method === RequestMethod.POST ? 201 : 200;
    const marked = Reflect.getMetadata(HTTP_CODE_METADATA, handler) as number | undefined;
    const chooses = method !== RequestMethod.GET && taken(RouteParamtypes.RESPONSE).length > 0;
    const route = {
      method: RequestMethod[method],
      controller: controller.name,
      handler: name,
      access: accessOf(handler, controller),
      status: chooses ? '2XX' : String(marked ?? usual),
      params: schemaOf(taken(RouteParamtypes.PARAM)),
      query: schemaOf(taken(RouteParamtypes.QUERY)),
      body: schemaOf(taken(RouteParamtypes.BODY)),
    };
    return pathsOf(controller).flatMap((base) =>
      pathsOf(handler).map((rest) => ({ ...route, path: `/${base}/${rest}`.replace(/\/+(?=\/|$)/g, '') })),
    );
  });
}

function pathsOf(marked: object): string[] {
  return [Reflect.getMetadata(PATH_METADATA, marked) as string | string[]].flat();
}

function argumentsOf(controller: Type, handler: string, kind: RouteParamtypes): Argument[] {
  const all = (Reflect.getMetadata(ROUTE_ARGS_METADATA, controller, handler) ?? {}) as Record<
    string,
    Argument
  >;
  return Object.entries(all).flatMap(([key, argument]) => (key.startsWith(`${kind}:`) ? argument : []));
}

/** `z.unknown()` if the handler takes it unchecked. */
function schemaOf(taken: Argument[]): z.ZodType | undefined {
  if (taken.length === 0) return undefined;
  const whole = taken.find(({ data }) => data === undefined);
  if (whole) return whole.schema ?? z.unknown();
  return z.object(
    Object.fromEntries(taken.map(({ data = '', schema }) => [data, schema ?? z.string().optional()])),
  );
}
