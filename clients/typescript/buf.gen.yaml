version: v2
clean: true
inputs:
  - directory: ../../proto
plugins:
  - local: protoc-gen-ts_proto
    out: src/generated
    opt:
      - outputServices=nice-grpc,outputServices=generic-definitions
      - stringEnums=true,enumsAsLiterals=true,removeEnumPrefix=true
      - importSuffix=.js,useExactTypes=false,outputJsonMethods=false
