/* Resolving the symbolic links in an absolute path, which need not exist. The caller frees each
 * result. */
#pragma once

char *path_without_links(const char *path);

/* The same, but the last name stays, be it a link or not. */
char *path_without_links_above(const char *path);
