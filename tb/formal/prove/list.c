#include "tb/formal/prove/list.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/suggest.h"
#include "tb/cosim/port/port.h"

enum { FILE_LIMIT = 1 << 20, MAX_DEPTH = 1000 };

bool proof_parse(Proof *proof, char *const *words, size_t count, Error *error) {
  if (!count) return fail(error, "a proof needs a harness");
  proof->harness = xstrdup(words[0]);
  for (size_t i = 1; i < count; i++) {
    if (!strncmp(words[i], "-k", 2)) {
      char *end;
      unsigned long depth = strtoul(words[i] + 2, &end, 10);
      if (*end || !depth || depth > MAX_DEPTH)
        return fail(error, "%s: the depth must be from 1 to %d", words[i], MAX_DEPTH);
      proof->depth = (unsigned)depth;
    } else if (strchr(words[i], '=')) {
      arrput(proof->settings, xstrdup(words[i]));
    } else {
      return fail(error, "%s is none of -kDEPTH, NAME=VALUE and -DNAME=VALUE", words[i]);
    }
  }
  return true;
}

void proof_free(Proof *proof) {
  free(proof->name);
  strings_free(proof->policies);
  free(proof->harness);
  strings_free(proof->settings);
}

void proofs_free(Proof *proofs) {
  for (size_t i = 0; i < arrlenu(proofs); i++) proof_free(&proofs[i]);
  arrfree(proofs);
}

bool proof_is_for(const Proof *proof, const char *policy) {
  for (size_t i = 0; i < arrlenu(proof->policies); i++)
    if (names_match(proof->policies[i], policy)) return true;
  return false;
}

/* ---- Reading a list ---- */

enum { POLICIES_WORD, TIER_WORD, HARNESS_WORD };

typedef struct {
  unsigned line;
  char **words; /* in the list's text */
} Row;

static Row *split_rows(char *text) {
  Row *rows = NULL;
  unsigned number = 0;
  for (char *line; (line = strsep(&text, "\n"));) {
    Row row = {.line = ++number};
    line[strcspn(line, "#")] = '\0';
    for (char *word; (word = strsep(&line, " \t\r"));)
      if (*word) arrput(row.words, word);
    if (row.words) arrput(rows, row);
  }
  return rows;
}

static bool has_own_row(const Row *rows, const char *policy) {
  for (size_t i = 0; i < arrlenu(rows); i++)
    if (names_match(rows[i].words[POLICIES_WORD], policy)) return true;
  return false;
}

static bool add_policies(Proof *proof, const PortInfo *port, const char *word, Error *error) {
  if (!strcmp(word, "all")) {
    for (unsigned i = 0; i < port->policy_count; i++)
      arrput(proof->policies, xstrdup(port->policies[i]));
    return true;
  }
  char *names = xstrdup(word), *rest = names;
  int found = 0;
  for (char *name; found >= 0 && (name = strsep(&rest, ","));)
    if ((found = find_name("policy", name, port->policies, port->policy_count, error)) >= 0)
      arrput(proof->policies, xstrdup(port->policies[found]));
  free(names);
  return found >= 0;
}

/* The harness gets the top module of the row's first policy. */
static void name_module(Proof *proof, const PortInfo *port) {
  char *macro = xasprintf("-DPOLICY=%s_%s", port->folder, proof->policies[0]);
  for (char *dash; (dash = strchr(macro + 1, '-'));) *dash = '_';
  arrput(proof->settings, macro);
}

/* `other` is the policy for which a row of `others` is being read, or else NULL. */
static bool add_proof(Proof **proofs, const PortInfo *port, const Row *row, const char *other,
                      Error *error) {
  static const char *const tiers[] = {"quick", "full"};
  size_t count = arrlenu(row->words);
  if (count <= HARNESS_WORD) return fail(error, "a row needs policies, a tier and a harness");
  int tier = find_name("tier", row->words[TIER_WORD], tiers, COUNT_OF(tiers), error);
  Proof proof = {
      xasprintf("%s.%u%s%s", port->name, row->line, other ? "." : "", other ? other : ""),
      .quick = tier == 0};
  bool ok = tier >= 0 &&
            add_policies(&proof, port, other ? other : row->words[POLICIES_WORD], error) &&
            proof_parse(&proof, row->words + HARNESS_WORD, count - HARNESS_WORD, error);
  if (ok && proof.policies) name_module(&proof, port);
  arrput(*proofs, proof);
  return ok;
}

static bool add_row(Proof **proofs, const PortInfo *port, const Row *rows, const Row *row,
                    Error *error) {
  if (strcmp(row->words[POLICIES_WORD], "others") != 0)
    return add_proof(proofs, port, row, NULL, error);
  for (unsigned i = 0; i < port->policy_count; i++)
    if (!has_own_row(rows, port->policies[i]) &&
        !add_proof(proofs, port, row, port->policies[i], error))
      return false;
  return true;
}

static bool read_list(Proof **proofs, const PortInfo *port, Error *error) {
  char *path = xasprintf(FORMAL_FOLDER "/%s.proofs", port->name);
  char *text = file_read(path, FILE_LIMIT, NULL, error);
  Row *rows = split_rows(text);
  bool ok = text;
  for (size_t i = 0; ok && i < arrlenu(rows); i++)
    ok = add_row(proofs, port, rows, &rows[i], error) ||
         fail(error, "%s:%u: %s", path, rows[i].line, error->message);
  for (size_t i = 0; i < arrlenu(rows); i++) arrfree(rows[i].words);
  arrfree(rows);
  free(text);
  free(path);
  return ok;
}

bool proofs_read(Proof **proofs, Error *error) {
  *proofs = NULL;
  for (PortKind kind = 0; kind < PORT_KINDS; kind++)
    if (!read_list(proofs, &port_infos[kind], error)) return false;
  return true;
}

/* ---- Stored verdicts ---- */

char *proof_verdict_path(const Proof *proof, const char *folder) {
  return xasprintf("%s/%s/verdict", folder, proof->name);
}

char *proof_complaint(const Proof *proof, const char *folder) {
  Error error = {0};
  char *path = proof_verdict_path(proof, folder), *line = file_read(path, FILE_LIMIT, NULL, &error);
  error_clear(&error);
  free(path);
  if (!line) return xasprintf("the proof %s did not run", proof->name);
  line[strcspn(line, "\n")] = '\0';
  if (!has_suffix(line, ": proved")) return line;
  free(line);
  return NULL;
}
