// SPDX-License-Identifier: Apache-2.0
/* The rules that import and verify report. */
#include "import/rules.h"

const struct mp_rule mp_rule_missing = {
    .id = "missing",
    .severity = MP_SEVERITY_ERROR,
    .summary = "A definition of the package is not registered",
    .reason = "Meshery answers a failed import with status 200, and counts some definitions that it loses as imported. "
              "Only a second look at the registry shows what arrived. `meshpack import` uploads what is missing and "
              "nothing else.",
};

const struct mp_rule mp_rule_changed = {
    .id = "changed",
    .severity = MP_SEVERITY_ERROR,
    .summary = "A definition is registered with other content",
    .reason = "Meshery never updates a definition: another upload ignores edits to the model and stores everything "
              "else beside the old copy. Give the model a new version, or run `meshpack import --replace`.",
};

const struct mp_rule mp_rule_duplicated = {
    .id = "duplicated",
    .severity = MP_SEVERITY_ERROR,
    .summary = "A definition is registered more often than the package has it, or models share a name and version",
    .reason = "Each plain upload of a registered model stores its components again, and one with another registrant "
              "block makes a second model. `meshpack import --replace` and `meshpack repair` remove repeated "
              "definitions, and "
              "`meshpack delete ID` a second model.",
};

const struct mp_rule mp_rule_orphaned = {
    .id = "orphaned",
    .severity = MP_SEVERITY_ERROR,
    .summary = "Relationship rows are attached to no model",
    .reason = "When a registered model is uploaded again, Meshery stores its relationships with an all-zero or "
              "dangling model_id. No route lists, evaluates or deletes such a row, so over HTTP it is found by counts. "
              "`verify --db` lists the rows, `repair --db` mends them, and `--max-orphans` allows for those that a "
              "server already has.",
};

const struct mp_rule mp_rule_rejected = {
    .id = "rejected",
    .severity = MP_SEVERITY_ERROR,
    .summary = "The server reported an error for part of an upload, or is too old to take it",
    .reason = "The rest of the upload stays registered. The usual cause is a server too old for the file's "
              "schemaVersion, which `--target v0.8` mends. If the server is seen to be that old, nothing is uploaded.",
};

const struct mp_rule mp_rule_refused = {
    .id = "refused",
    .severity = MP_SEVERITY_ERROR,
    .summary = "An import or a sync was not carried out, because it would lose definitions or could not succeed",
    .reason = "`--replace` deletes a model before it imports it. It stops beforehand when that would lose definitions "
              "that the package lacks, when the backup is not complete, or when the server cannot delete. A model with "
              "the status `ignored` is refused too, since the server would store nothing of it. `sync` writes nothing "
              "if its plan needs `--replace` or `--prune` and lacks it, or would touch a model outside the scope.",
};

const struct mp_rule mp_rule_concurrent_import = {
    .id = "concurrent-import",
    .severity = MP_SEVERITY_ERROR,
    .summary = "Another upload of the model arrived during this import",
    .reason = "Meshery has no lock and no transaction around an import, so two at once can duplicate components and "
              "orphan relationships. The server lists a model once for each upload, which shows it afterwards.",
};

const struct mp_rule mp_rule_extra = {
    .id = "extra",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A registered definition is not in the package",
    .reason = "It stays registered. `--partial` says that the package is meant to be only a part of the model, and "
              "`import --replace --prune` removes what the package lacks.",
};

const struct mp_rule mp_rule_unattributed = {
    .id = "unattributed",
    .severity = MP_SEVERITY_WARNING,
    .summary = "There are orphans that may belong to this model or to another",
    .reason = "Over HTTP, orphans can only be counted for each registrant, and this model shares its registrant. "
              "`verify --db` reads the rows, which name the model that they were meant for.",
};

const struct mp_rule mp_rule_stale_icon = {
    .id = "stale-icon",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A registered definition equals the package's in all but an icon",
    .reason = "Meshery writes a definition's icons to files when it is uploaded, and `import` does not upload what is "
              "registered. `import --replace` does. All versions of a model share those files, so where several are "
              "registered this is only a note. `sync` counts such an icon as a change, unless this rule is disabled.",
};

const struct mp_rule mp_rule_dropped = {
    .id = "dropped",
    .severity = MP_SEVERITY_ERROR,
    .summary = "The server does not store a key of a definition",
    .reason =
        "Old servers drop keys that they do not know, and one that merges repeats keeps the status and metadata of "
        "the first only. No upload can mend that. It is an error where meaning is lost, a warning where only "
        "looks are, and a note where nothing is.",
};

const struct mp_rule mp_rule_incomplete_backup = {
    .id = "incomplete-backup",
    .severity = MP_SEVERITY_WARNING,
    .summary = "The backup of a model lacks icons, or fails validation",
    .reason =
        "Meshery keeps icons as files, and this server gave them neither as files nor in an export. The backup "
        "holds every definition, but restoring it leaves those icons blank. `--dry-run` shows this beforehand. A model "
        "that another tool imported may also fail validation, so that only that tool can import its archive.",
};

const struct mp_rule mp_rule_missing_wal = {
    .id = "missing-wal",
    .severity = MP_SEVERITY_WARNING,
    .summary = "A database may be a copy that lacks its newest changes",
    .reason = "Meshery writes to a -wal file beside its database, and SQLite moves those changes over only now and "
              "then, and when the server stops cleanly. A copy without that file looks the same as the database of a "
              "stopped server, but may lack imports and orphans.",
};

const struct mp_rule mp_rule_drift = {
    .id = "drift",
    .severity = MP_SEVERITY_ERROR,
    .summary = "A server is not in step with the source",
    .reason = "`sync --check` found something to add, complete, replace or remove, or `sync` still found a difference "
              "after it had written. `meshpack verify SOURCE` lists the definitions that differ.",
};

const struct mp_rule mp_rule_extra_model = {
    .id = "extra-model",
    .severity = MP_SEVERITY_NOTE,
    .summary = "A registered model version is not in the catalog",
    .reason = "Deleting a model's folder does not remove it from a server. `verify` looks for other versions of the "
              "catalog's models, or for the names of `--scope`, and then this is a warning. `meshpack sync --prune` "
              "removes them.",
};

const struct mp_rule mp_rule_unchecked_icon = {
    .id = "unchecked-icon",
    .severity = MP_SEVERITY_WARNING,
    .summary = "An icon could not be compared",
    .reason = "Meshery keeps icons as files, and this server gave some neither as files nor in an export. A proxy may "
              "block them, and servers of 2024 never keep a model's svgWhite. `sync` takes such an "
              "icon to be unchanged.",
};

const struct mp_rule *const mp_registry_rules[] = {
    &mp_rule_missing,
    &mp_rule_changed,
    &mp_rule_duplicated,
    &mp_rule_orphaned,
    &mp_rule_rejected,
    &mp_rule_refused,
    &mp_rule_concurrent_import,
    &mp_rule_dropped,
    &mp_rule_drift,
    &mp_rule_extra,
    &mp_rule_extra_model,
    &mp_rule_unattributed,
    &mp_rule_stale_icon,
    &mp_rule_unchecked_icon,
    &mp_rule_incomplete_backup,
    &mp_rule_missing_wal,
    NULL,
};
