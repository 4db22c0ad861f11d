// SPDX-License-Identifier: Apache-2.0
/* Lists every command of commands/, in the order in which help shows them. */
#include "command.h"

#define EACH_COMMAND(ROW)                                                                                              \
    ROW(init)                                                                                                          \
    ROW(validate)                                                                                                      \
    ROW(explain)                                                                                                       \
    ROW(build)                                                                                                         \
    ROW(import)                                                                                                        \
    ROW(verify)                                                                                                        \
    ROW(sync)                                                                                                          \
    ROW(repair)                                                                                                        \
    ROW(serve)                                                                                                         \
    ROW(list)                                                                                                          \
    ROW(search)                                                                                                        \
    ROW(view)                                                                                                          \
    ROW(export)                                                                                                        \
    ROW(delete)                                                                                                        \
    ROW(component_list)                                                                                                \
    ROW(component_search)                                                                                              \
    ROW(component_view)                                                                                                \
    ROW(relationship_list)                                                                                             \
    ROW(relationship_search)                                                                                           \
    ROW(relationship_view)                                                                                             \
    ROW(style)                                                                                                         \
    ROW(component_new)                                                                                                 \
    ROW(component_paths)                                                                                               \
    ROW(relationship_infer)                                                                                            \
    ROW(relationship_new)                                                                                              \
    ROW(relationship_remove)                                                                                           \
    ROW(relationship_triples)                                                                                          \
    ROW(relationship_prove)                                                                                            \
    ROW(evaluate)                                                                                                      \
    ROW(graph)                                                                                                         \
    ROW(convert)                                                                                                       \
    ROW(generate)                                                                                                      \
    ROW(model_generate)                                                                                                \
    ROW(registry_generate)                                                                                             \
    ROW(schema)                                                                                                        \
    ROW(crd)                                                                                                           \
    ROW(inspect)                                                                                                       \
    ROW(diff)                                                                                                          \
    ROW(push)                                                                                                          \
    ROW(pull)                                                                                                          \
    ROW(completion)                                                                                                    \
    ROW(version)                                                                                                       \
    ROW(help)                                                                                                          \
    ROW(complete)                                                                                                      \
    ROW(manpages)

#define DECLARATION(name) extern const struct mp_command mp_command_##name;
EACH_COMMAND(DECLARATION)

#define ADDRESS(name) &mp_command_##name,
const struct mp_command *const mp_commands[] = {EACH_COMMAND(ADDRESS) NULL};
