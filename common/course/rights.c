// Gives up root, and the right to change anything outside the current folder.
#include "confine.h"

#include <grp.h>
#include <linux/capability.h>
#include <pwd.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>

enum { FAILED = 126, FIRST_SPARE_ID = 60000, SPARE_IDS = 5000, MAX_FILE_BYTES = 64 << 20 };

// Landlock, as in <linux/landlock.h>, which older systems lack in part or altogether.
enum { CREATE_RULESET = 444, ADD_RULE, RESTRICT_SELF, ASK_VERSION = 1, PATH_BENEATH = 1 };
enum { WRITE_FILE = 1 << 1, MAKE_OR_REMOVE = 0x1ff0, TRUNCATE = 1 << 14, SCOPE_SIGNAL = 1 << 1 };
struct ruleset {
    uint64_t files, network, scopes;
};
struct rule {
    uint64_t access;
    int32_t folder;
};

static void limit(int resource, rlim_t most)
{
    if (setrlimit(resource, &(struct rlimit){most, most}) != 0)
        err(FAILED, "setrlimit");
}

static void allow(long rules, const char *folder, uint64_t access)
{
    const struct rule rule = {access, open(folder, O_RDONLY | O_CLOEXEC)};
    if (syscall(ADD_RULE, rules, PATH_BENEATH, &rule, 0) != 0)
        err(FAILED, "cannot allow writing in %s", folder);
}

// No writing elsewhere, and no signals to other processes, as far as this kernel can forbid them.
static void restrict_writes_and_signals(void)
{
    const long version = syscall(CREATE_RULESET, NULL, 0, ASK_VERSION);
    if (version < 1)
        return;
    const struct ruleset forbidden = {
        .files = WRITE_FILE | MAKE_OR_REMOVE | (version >= 3 ? TRUNCATE : 0),
        .scopes = version >= 6 ? SCOPE_SIGNAL : 0,
    };
    const long rules = syscall(CREATE_RULESET, &forbidden, sizeof forbidden, 0);
    allow(rules, ".", forbidden.files);
    allow(rules, "/dev", WRITE_FILE);                                 // /dev/null, and the GPU
    allow(rules, "/proc", forbidden.files & (WRITE_FILE | TRUNCATE)); // CUDA names its threads
    if (syscall(RESTRICT_SELF, rules, 0) != 0)
        err(FAILED, "landlock_restrict_self");
}

static void capabilities(long get_or_set, struct __user_cap_data_struct sets[static 2])
{
    if (syscall(get_or_set, &(struct __user_cap_header_struct){_LINUX_CAPABILITY_VERSION_3, 0},
                sets) != 0)
        err(FAILED, "capabilities");
}

// A container's root may lack what it takes to become another user, stop it, or clear up after it.
static bool can_manage_other_users(void)
{
    const uint32_t needed =
        1 << CAP_SETUID | 1 << CAP_SETGID | 1 << CAP_KILL | 1 << CAP_FOWNER | 1 << CAP_DAC_OVERRIDE;
    struct __user_cap_data_struct sets[2] = {0};
    capabilities(SYS_capget, sets);
    return (sets[0].effective & needed) == needed;
}

// The ID belongs to no account, and differs between runs, so that runs cannot signal each other.
static void switch_to_unused_user(void)
{
    uid_t id = FIRST_SPARE_ID + (uid_t)getpid() % SPARE_IDS;
    while (getpwuid(id) || getgrgid(id))
        id++;
    if (chown(".", id, id) != 0)
        return; // a container that has no other users
    if (setgroups(0, NULL) != 0 || setgid(id) != 0 || setuid(id) != 0)
        err(FAILED, "cannot become user %u", id);
    limit(RLIMIT_NPROC, (rlim_t)2 * MAX_PROCESSES);
}

void give_up_rights(void)
{
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_FSIZE, MAX_FILE_BYTES);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) // so that exec gives nothing back
        err(FAILED, "prctl");
    restrict_writes_and_signals();
    if (can_manage_other_users())
        switch_to_unused_user();
    capabilities(SYS_capset, (struct __user_cap_data_struct[2]){0});
}
