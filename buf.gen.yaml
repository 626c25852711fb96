version: v2
clean: true
plugins:
  - local: [node, node_modules/ts-proto/protoc-gen-ts_proto]
    out: libs/contracts/src/generated
    strategy: all
    opt:
      - outputServices=generic-definitions
      - esModuleInterop=true
      - importSuffix=.js
      - forceLong=bigint
      - oneof=unions-value
      - outputJsonMethods=false
      - useExactTypes=false
      - enumsAsLiterals=true
      - removeEnumPrefix=true
      - unrecognizedEnum=false
      - exportCommonSymbols=false
  - local: [node, libs/contracts/descriptors-plugin.js]
    out: libs/contracts/src/generated
    strategy: all
inputs:
  - directory: proto
  - directory: node_modules/grpc-health-check/proto
