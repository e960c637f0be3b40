/* LVGL's defaults, but for these. */
#ifndef LV_CONF_H
#define LV_CONF_H

/* The C library's heap, which the address sanitizer watches. */
#define LV_USE_STDLIB_MALLOC LV_STDLIB_CLIB
#define LV_USE_OBJ_NAME 1
/* By default a failed assertion spins for ever. */
#define LV_ASSERT_HANDLER_INCLUDE <stdlib.h>
#define LV_ASSERT_HANDLER abort();

#endif
