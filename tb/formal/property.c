#include "tb/formal/property.h"

const char *verdict_name(Verdict verdict) {
  return (const char *[]){
      "unknown", "bounded", "proved", "failed", "reached", "unreachable"}[verdict];
}

const char *property_kind_name(PropertyKind kind) {
  return (const char *[]){"rule", "contract", "assertion", "cover"}[kind];
}
