# caret loads lubridate, here and in workers that get this session's options. Unless the time zone
# is set, that asks timedatectl, which complains where systemd is not running.
withr::local_envvar(TZ = "UTC", .local_envir = teardown_env())
