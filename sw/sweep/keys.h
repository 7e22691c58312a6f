/* The names that a study may set. Each is given back in one spelling, at one address. */
#pragma once

#include "base/error.h"

/* An option of heddle run or a GPU key, if a study may set it; or NULL. */
const char *study_find_option(const char *name, Error *error);

/* Only a GPU key, or rtl.NAME. */
const char *study_find_key(const char *name, Error *error);

/* Whether such an option takes no value on a command line, and so yes or no in a study. */
bool is_switch(const char *option);

/* The id of the built-in policy whose constant a key is, or NULL. */
const char *policy_of_key(const char *key);
