import { Controller, Get, Inject, Module, type DynamicModule, type Type } from '@nestjs/common';
import { ModulesContainer } from '@nestjs/core';
import { AllowSignedIn } from '../access.js';
import { openApiDocument, type ApiDescription } from './document.js';
import { routesOf } from './routes.js';

const API_DESCRIPTION = Symbol('api description');

@Controller('openapi.json')
class OpenApiController {
  private document: object | undefined;

  constructor(
    @Inject(API_DESCRIPTION) private readonly api: ApiDescription,
    @Inject(ModulesContainer) private readonly modules: ModulesContainer,
  ) {}

  /** This service's routes, as OpenAPI 3.1. */
  @Get()
  @AllowSignedIn()
  read(): object {
    return (this.document ??= openApiDocument(
      this.api,
      [...this.modules.values()]
        .flatMap(({ controllers }) => [...controllers.values()])
        .flatMap(({ metatype }) => routesOf(metatype as Type)),
    ));
  }
}

/** The document is made when it is first asked for, so that it costs a start nothing. */
@Module({ controllers: [OpenApiController] })
export class OpenApiModule {
  static of(api: ApiDescription): DynamicModule {
    return { module: OpenApiModule, providers: [{ provide: API_DESCRIPTION, useValue: api }] };
  }
}
