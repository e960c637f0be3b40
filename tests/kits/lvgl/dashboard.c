/* A small LVGL program: dashboard OUT FRAMES [OPTION...]
 *
 * It records itself into OUT/shots, and keeps its own account as a driver would: OUT/flushes.txt has a line of areas
 * for each frame, and OUT/panel.raw has the panel's memory after each. The options set up the display or plant a bug. */

#include "ronin_capture.h"

enum { WIDTH = 158, HEIGHT = 120, PARTIAL_ROWS = 10, BUG_FRAME = 12, PALETTE_BYTES = 8 };

static char **options;
static int this_frame;
static FILE *flushes;
static uint8_t panel[HEIGHT][WIDTH][4];
static lv_obj_t *arc, *speed, *title, *lamp, *needle, *toast;

static bool has(const char *option) {
    for (char **given = options; *given; given++) {
        if (strcmp(*given, option) == 0) return true;
    }
    return false;
}

static void flush(lv_display_t *display, const lv_area_t *area, uint8_t *pixels) {
    const lv_color_format_t format = lv_display_get_color_format(display);
    const bool is_partial = display->render_mode == LV_DISPLAY_RENDER_MODE_PARTIAL;
    const size_t bytes = lv_color_format_get_size(format);
    const size_t stride = lv_draw_buf_width_to_stride(is_partial ? (uint32_t)lv_area_get_width(area) : WIDTH, format);
    for (int32_t y = area->y1; y <= area->y2; y++) {
        const uint8_t *row = pixels + stride * (size_t)(is_partial ? y - area->y1 : y);
        for (int32_t x = area->x1; x <= LV_MIN(area->x2, WIDTH - 1); x++) {
            const size_t column = (size_t)(is_partial ? x - area->x1 : x);
            if (format == LV_COLOR_FORMAT_I1) {
                panel[y][x][0] = (row[PALETTE_BYTES + column / 8] & (0x80 >> column % 8)) ? 255 : 0;
            } else {
                memcpy(panel[y][x], row + column * bytes, bytes);
            }
        }
    }
    fprintf(flushes, "%d,%d,%d,%d ", area->x1, area->y1, lv_area_get_width(area), lv_area_get_height(area));
    lv_display_flush_ready(display);
}

static void round_to_even(lv_event_t *event) {
    lv_area_t *area = lv_event_get_param(event);
    lv_area_set(area, area->x1 & ~1, area->y1 & ~1, area->x2 | 1, area->y2 | 1);
}

static lv_display_t *create_display(void) {
    static uint32_t buffers[2][WIDTH * HEIGHT];
    lv_display_t *display = lv_display_create(WIDTH, HEIGHT);
    if (has("swapped")) lv_display_set_color_format(display, LV_COLOR_FORMAT_RGB565_SWAPPED);
    if (has("rgb888")) lv_display_set_color_format(display, LV_COLOR_FORMAT_RGB888);
    if (has("xrgb8888")) lv_display_set_color_format(display, LV_COLOR_FORMAT_XRGB8888);
    if (has("l8")) lv_display_set_color_format(display, LV_COLOR_FORMAT_L8);
    if (has("i1")) lv_display_set_color_format(display, LV_COLOR_FORMAT_I1);
    if (has("direct") || has("full")) {
        const lv_display_render_mode_t mode = has("full") ? LV_DISPLAY_RENDER_MODE_FULL : LV_DISPLAY_RENDER_MODE_DIRECT;
        lv_display_set_buffers(display, buffers[0], buffers[1], sizeof buffers[0], mode);
    } else {
        const uint32_t rows = has("small-buffer") ? 2 : PARTIAL_ROWS;
        const uint32_t size = rows * lv_draw_buf_width_to_stride(WIDTH, lv_display_get_color_format(display));
        lv_display_set_buffers(display, buffers[0], NULL, size, LV_DISPLAY_RENDER_MODE_PARTIAL);
    }
    lv_display_set_flush_cb(display, flush);
    if (has("rounder")) lv_display_add_event_cb(display, round_to_even, LV_EVENT_INVALIDATE_AREA, NULL);
    return display;
}

/* A custom widget, which draws from the program's state and so must invalidate itself. */
static void draw_lamp(lv_event_t *event) {
    lv_draw_rect_dsc_t fill;
    lv_draw_rect_dsc_init(&fill);
    fill.bg_color = lv_color_hex(this_frame < BUG_FRAME ? 0x0000FF : 0xFF0000);
    lv_draw_rect(lv_event_get_layer(event), &fill, &lamp->coords);
}

static lv_obj_t *place(lv_obj_t *widget, int32_t x, int32_t y, int32_t width, int32_t height) {
    lv_obj_set_pos(widget, x, y);
    lv_obj_set_size(widget, width, height);
    return widget;
}

static void create_widgets(void) {
    lv_obj_t *screen = lv_screen_active();
    title = place(lv_label_create(screen), has("moved-title") ? 5 : 4, 2, 80, 16);
    lv_label_set_text(title, "Ferry");
    lv_obj_set_name(title, "the \"title\"");
    arc = place(lv_arc_create(screen), 4, 32, 70, 70);
    speed = place(lv_label_create(screen), 90, 30, 50, 16);
    lamp = lv_obj_create(screen);
    lv_obj_remove_style_all(lamp);
    place(lamp, 140, 4, 12, 12);
    lv_obj_set_name(lamp, "lamp");
    lv_obj_add_event_cb(lamp, draw_lamp, LV_EVENT_DRAW_MAIN, NULL);
    needle = place(lv_bar_create(screen), 100, 70, 30, 6);
    lv_obj_set_style_transform_rotation(needle, 900, 0);
    if (has("wrong-colour")) lv_obj_set_style_arc_color(arc, lv_color_hex(0x2196E0), LV_PART_INDICATOR);
}

/* From frame 10 the screen is at rest, but for the lamp. Frame 20 slides to another. */
static void update_widgets(void) {
    if (this_frame < 10) {
        lv_arc_set_value(arc, this_frame * 9);
        lv_bar_set_value(needle, this_frame * 9, LV_ANIM_OFF);
        if (!has("frozen-label") || this_frame == 0) lv_label_set_text_fmt(speed, "%d kn", this_frame * 3);
    }
    if (this_frame == 3) {
        toast = place(lv_button_create(lv_layer_top()), 40, 96, 70, 20);
        lv_label_create(toast);
        lv_obj_set_style_opa_layered(toast, LV_OPA_70, 0);
    }
    if (this_frame == 6) lv_obj_delete(toast);
    if (this_frame == BUG_FRAME && !has("forgotten-lamp")) {
        lv_area_t area = lamp->coords;
        if (has("short-area")) area.x2--;
        lv_obj_invalidate_area(lamp, &area);
    }
    if (this_frame < 20 && has("needless-title")) lv_label_set_text(title, "Ferry");
    if (this_frame == 5 && has("whole-screen")) lv_obj_invalidate(lv_screen_active());
    if (this_frame == 20) {
        lv_obj_t *next = lv_obj_create(NULL);
        lv_obj_set_style_bg_color(next, lv_color_hex(0x008040), 0);
        lv_screen_load_anim(next, LV_SCREEN_LOAD_ANIM_OUT_LEFT, 4 * LV_DEF_REFR_PERIOD, 0, true);
    }
}

static const char *in_folder(const char *folder, const char *name) {
    static char path[RONIN_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

int main(int count, char **arguments) {
    if (count < 3) return 2;
    options = arguments + 3;
    lv_init();
    lv_display_t *display = create_display();
    if (has("late")) {
        flushes = tmpfile();
        lv_refr_now(display);
        fclose(flushes);
    }
    if (!has("no-kit")) ronin_capture_attach(display, in_folder(arguments[1], "shots"));
    flushes = ronin_create(in_folder(arguments[1], "flushes.txt"));
    FILE *dumps = ronin_create(in_folder(arguments[1], "panel.raw"));
    create_widgets();
    for (this_frame = 0; this_frame < atoi(arguments[2]); this_frame++) {
        update_widgets();
        lv_tick_inc(LV_DEF_REFR_PERIOD);
        lv_timer_handler();
        fputc('\n', flushes);
        fwrite(panel, sizeof panel, 1, dumps);
    }
    fclose(flushes);
    fclose(dumps);
    lv_deinit();
    return 0;
}
