/* Prints the areas that LVGL flushes: replay WIDTH HEIGHT BUFFER_ROWS ALIGN_X ALIGN_Y < FRAMES
 *
 * Each line of the input is a frame, and lists the areas invalidated in it as x,y,w,h. The output has the same form. */

#include "lvgl.h"
#include "lvgl_private.h"

#include <stdio.h>
#include <stdlib.h>

static int32_t align_x, align_y;

static void flush(lv_display_t *display, const lv_area_t *area, uint8_t *pixels) {
    LV_UNUSED(pixels);
    printf("%d,%d,%d,%d ", area->x1, area->y1, lv_area_get_width(area), lv_area_get_height(area));
    lv_display_flush_ready(display);
}

static void round_outward(lv_event_t *event) {
    lv_area_t *area = lv_event_get_param(event);
    area->x1 -= area->x1 % align_x;
    area->y1 -= area->y1 % align_y;
    area->x2 += align_x - 1 - area->x2 % align_x;
    area->y2 += align_y - 1 - area->y2 % align_y;
}

int main(int count, char **arguments) {
    if (count != 6) return 2;
    const int32_t width = atoi(arguments[1]);
    const uint32_t buffer_size = (uint32_t)(width * atoi(arguments[3])) * sizeof(uint16_t);
    align_x = atoi(arguments[4]);
    align_y = atoi(arguments[5]);

    lv_init();
    lv_display_t *display = lv_display_create(width, atoi(arguments[2]));
    void *buffer = malloc(buffer_size);
    lv_display_set_buffers(display, buffer, NULL, buffer_size, LV_DISPLAY_RENDER_MODE_PARTIAL);
    lv_display_set_flush_cb(display, flush);
    lv_display_add_event_cb(display, round_outward, LV_EVENT_INVALIDATE_AREA, NULL);

    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        int x, y, w, h, length;
        for (const char *rest = line; sscanf(rest, "%d,%d,%d,%d%n", &x, &y, &w, &h, &length) == 4; rest += length) {
            const lv_area_t area = {x, y, x + w - 1, y + h - 1};
            lv_inv_area(display, &area);
        }
        lv_refr_now(display);
        putchar('\n');
    }
    lv_deinit();
    free(buffer);
    return 0;
}
