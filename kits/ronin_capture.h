/* Records a display of LVGL 9.2 or later as a capture, for `ronin-render check --shots`, `audit` and `compare`.
 *
 * In a build for your computer, once the display has been created:
 *
 *     ronin_capture_attach(display, "shots");
 *     for (int frame = 0; frame < 100; frame++) {
 *         lv_tick_inc(LV_DEF_REFR_PERIOD);
 *         lv_timer_handler();
 *     }
 *
 * Each refresh of the display is then a frame. Its picture is drawn afresh from the widgets, not taken from the
 * panel, so it shows what LVGL should have flushed and did not. Your buffers and callbacks stay as they are.
 * If anything cannot be written, the program says why and exits with status 2.
 *
 * This file is part of ronin-render, under the MIT or Apache-2.0 licence. */

#ifndef RONIN_CAPTURE_H
#define RONIN_CAPTURE_H

#include "lvgl.h"
#if LV_VERSION_CHECK(9, 3, 0)
#include "lvgl_private.h"
#elif LV_VERSION_CHECK(9, 2, 0)
#include "src/lvgl_private.h"
#else
#error "ronin_capture.h needs LVGL 9.2 or a later 9"
#endif

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <direct.h>
#define RONIN_MAKE_FOLDER(path) _mkdir(path)
#else
#include <sys/stat.h>
#define RONIN_MAKE_FOLDER(path) mkdir(path, 0777)
#endif

enum {
    RONIN_PATH_SIZE = 4096,
    RONIN_LAYER_COUNT = 5,
    /* LVGL adds this to each side of what a transformed widget invalidates. */
    RONIN_TRANSFORM_MARGIN = 5
};

typedef struct {
    lv_area_t area;
    char *label; /* NULL in a log without labels */
} ronin_rect_t;

/* A .jsonl file, and the rects of the line that comes next. */
typedef struct {
    FILE *file;
    ronin_rect_t *rects;
    size_t count;
} ronin_log_t;

typedef struct {
    lv_display_t *display;
    char *folder;
    char path[RONIN_PATH_SIZE];
    unsigned frame;
    ronin_log_t flushed;
    ronin_log_t invalidated;
} ronin_capture_t;

/* ---- Memory and files ---- */

static inline void ronin_fail(const char *subject, const char *cause) {
    fprintf(stderr, "ronin_capture: %s: %s\n", subject, cause);
    exit(2);
}

static inline void *ronin_resize(void *memory, size_t size) {
    void *resized = realloc(memory, size);
    if (!resized) ronin_fail("memory", strerror(errno));
    return resized;
}

static inline char *ronin_copy_text(const char *text) {
    size_t size = strlen(text) + 1;
    return (char *)memcpy(ronin_resize(NULL, size), text, size);
}

/* The result lasts until the next call. */
static inline const char *ronin_path(ronin_capture_t *capture, const char *name) {
    int length = snprintf(capture->path, sizeof capture->path, "%s/%s", capture->folder, name);
    if (length >= RONIN_PATH_SIZE) ronin_fail(capture->folder, "the name is too long");
    return capture->path;
}

static inline const char *ronin_picture_path(ronin_capture_t *capture, unsigned frame) {
    char name[32];
    snprintf(name, sizeof name, "frame_%04u.bmp", frame);
    return ronin_path(capture, name);
}

static inline bool ronin_exists(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    fclose(file);
    return true;
}

static inline FILE *ronin_create(const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) ronin_fail(path, strerror(errno));
    return file;
}

static inline void ronin_finish_writing(const ronin_capture_t *capture, FILE *file) {
    if (fflush(file) != 0 || ferror(file)) ronin_fail(capture->folder, strerror(errno));
}

/* A folder that cannot be made is reported when its first file is. */
static inline void ronin_make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        RONIN_MAKE_FOLDER(path);
        *slash = '/';
    }
    RONIN_MAKE_FOLDER(path);
}

/* An earlier run wrote a line of rects.jsonl before each picture. No other picture is ours to remove. */
static inline void ronin_remove_earlier_run(ronin_capture_t *capture) {
    FILE *log = fopen(ronin_path(capture, "rects.jsonl"), "rb");
    if (!log) {
        if (ronin_exists(ronin_picture_path(capture, 0))) {
            ronin_fail(capture->folder, "it holds pictures but no rects.jsonl, so it is not a capture to replace");
        }
        return;
    }
    unsigned frame = 0;
    for (int byte = fgetc(log); byte != EOF; byte = fgetc(log)) {
        if (byte != '\n') continue;
        const char *path = ronin_picture_path(capture, frame++);
        if (remove(path) != 0 && errno != ENOENT) ronin_fail(path, strerror(errno));
    }
    fclose(log);
}

/* Once capture.json exists it is the user's. */
static inline void ronin_write_settings(ronin_capture_t *capture, uint32_t period_ms) {
    const char *path = ronin_path(capture, "capture.json");
    if (ronin_exists(path) || period_ms == 0) return;
    FILE *file = ronin_create(path);
    fprintf(file, "{\"fps\": %u}\n", (unsigned)LV_MAX(1, (1000 + period_ms / 2) / period_ms));
    ronin_finish_writing(capture, file);
    fclose(file);
}

/* ---- The logs ---- */

static inline void ronin_log_add(ronin_log_t *log, const lv_area_t *area, const char *label) {
    log->rects = (ronin_rect_t *)ronin_resize(log->rects, (log->count + 1) * sizeof *log->rects);
    log->rects[log->count].area = *area;
    log->rects[log->count].label = label ? ronin_copy_text(label) : NULL;
    log->count++;
}

static inline void ronin_log_clear(ronin_log_t *log) {
    while (log->count > 0) free(log->rects[--log->count].label);
    free(log->rects);
    log->rects = NULL;
}

static inline void ronin_write_json_string(FILE *file, const char *text) {
    fputc('"', file);
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < ' ' || byte == '"' || byte == '\\') {
            fprintf(file, "\\u%04x", (unsigned)byte);
        } else {
            fputc(byte, file);
        }
    }
    fputc('"', file);
}

static inline void ronin_write_line(const ronin_capture_t *capture, ronin_log_t *log) {
    fprintf(log->file, "{\"frame\": %u, \"rects\": [", capture->frame);
    for (size_t i = 0; i < log->count; i++) {
        const lv_area_t *area = &log->rects[i].area;
        fprintf(log->file, "%s[%d, %d, %d, %d]", i > 0 ? ", " : "", (int)area->x1, (int)area->y1,
                (int)lv_area_get_width(area), (int)lv_area_get_height(area));
    }
    if (log->count > 0 && log->rects[0].label) {
        fputs("], \"who\": [", log->file);
        for (size_t i = 0; i < log->count; i++) {
            fputs(i > 0 ? ", " : "", log->file);
            ronin_write_json_string(log->file, log->rects[i].label);
        }
    }
    fputs("]}\n", log->file);
    ronin_finish_writing(capture, log->file);
    ronin_log_clear(log);
}

/* ---- Labels ---- */

/* The display's screens and layers, from back to front. Some may be NULL. */
static inline void ronin_list_layers(const lv_display_t *display, lv_obj_t *layers[RONIN_LAYER_COUNT]) {
    layers[0] = display->bottom_layer;
    layers[1] = display->draw_prev_over_act ? display->act_scr : display->prev_scr;
    layers[2] = display->draw_prev_over_act ? display->prev_scr : display->act_scr;
    layers[3] = display->top_layer;
    layers[4] = display->sys_layer;
}

typedef struct {
    const lv_area_t *area;
    bool rounds_to_bytes;
    const lv_obj_t *widget;
    uint32_t widget_size;
} ronin_search_t;

static inline lv_obj_tree_walk_res_t ronin_consider_widget(lv_obj_t *widget, void *data) {
    ronin_search_t *search = (ronin_search_t *)data;
    if (lv_obj_has_flag(widget, LV_OBJ_FLAG_HIDDEN)) return LV_OBJ_TREE_WALK_SKIP_CHILDREN;
    /* What LVGL would invalidate for the whole of this widget. */
    lv_area_t reach = widget->coords;
    lv_area_increase(&reach, lv_obj_get_ext_draw_size(widget), lv_obj_get_ext_draw_size(widget));
    if (!lv_obj_area_is_visible(widget, &reach)) return LV_OBJ_TREE_WALK_NEXT;
    if (LV_DRAW_TRANSFORM_USE_MATRIX || lv_obj_get_layer_type(widget) == LV_LAYER_TYPE_TRANSFORM) {
        lv_area_increase(&reach, RONIN_TRANSFORM_MARGIN, RONIN_TRANSFORM_MARGIN);
    }
    if (search->rounds_to_bytes) {
        reach.x1 &= ~7;
        reach.x2 |= 7;
    }
    if (lv_area_is_in(search->area, &reach, 0) && lv_area_get_size(&reach) <= search->widget_size) {
        search->widget = widget;
        search->widget_size = lv_area_get_size(&reach);
    }
    return LV_OBJ_TREE_WALK_NEXT;
}

/* LVGL does not say who invalidated an area, so this names the smallest widget that could have. */
static inline const char *ronin_label(const lv_display_t *display, const lv_area_t *area) {
    ronin_search_t search = {area, display->color_format == LV_COLOR_FORMAT_I1, NULL, UINT32_MAX};
    lv_obj_t *layers[RONIN_LAYER_COUNT];
    ronin_list_layers(display, layers);
    for (int i = 0; i < RONIN_LAYER_COUNT; i++) {
        if (layers[i]) lv_obj_tree_walk(layers[i], ronin_consider_widget, &search);
    }
    if (!search.widget || !search.widget->parent) return "screen";
#if LV_VERSION_CHECK(9, 3, 0) && LV_USE_OBJ_NAME
    if (lv_obj_get_name(search.widget)) return lv_obj_get_name(search.widget);
#endif
    const lv_obj_class_t *kind = search.widget->class_p;
    while (!kind->name && kind->base_class) kind = kind->base_class;
    return kind->name ? kind->name : "widget";
}

/* ---- Pictures ---- */

/* Draws every widget into `picture`, with no event of the display's and no change to what it will flush next. */
static inline void ronin_redraw(lv_display_t *display, lv_draw_buf_t *picture) {
    lv_layer_t layer;
#if LV_VERSION_CHECK(9, 3, 0)
    lv_layer_init(&layer);
#else
    memset(&layer, 0, sizeof layer);
#if LV_DRAW_TRANSFORM_USE_MATRIX
    lv_matrix_identity(&layer.matrix);
#endif
#endif
    layer.draw_buf = picture;
    layer.color_format = display->color_format;
    lv_area_set(&layer.buf_area, 0, 0, (int32_t)picture->header.w - 1, (int32_t)picture->header.h - 1);
    layer._clip_area = layer.buf_area;
    layer.phy_clip_area = layer.buf_area;

    lv_layer_t *own_layer = display->layer_head;
    display->layer_head = &layer;
    lv_display_enable_invalidation(display, false);
    lv_obj_t *layers[RONIN_LAYER_COUNT];
    ronin_list_layers(display, layers);
    for (int i = 0; i < RONIN_LAYER_COUNT; i++) {
        if (!layers[i] || lv_obj_has_flag(layers[i], LV_OBJ_FLAG_HIDDEN)) continue;
#if LV_VERSION_CHECK(9, 4, 0)
        lv_obj_refr(&layer, layers[i]);
#else
        /* This leaves out the screen's own opacity and transform. */
        lv_obj_redraw(&layer, layers[i]);
#endif
    }
    layer.all_tasks_added = true;
    while (layer.draw_task_head) {
        lv_draw_dispatch_wait_for_request();
        lv_draw_dispatch();
    }
    lv_display_enable_invalidation(display, true);
    display->layer_head = own_layer;
}

/* Each channel's top bits are repeated below it, so that white stays white. */
static inline uint32_t ronin_widen_rgb565(uint32_t pixel) {
    uint32_t red = pixel >> 11;
    uint32_t green = (pixel >> 5) & 63;
    uint32_t blue = pixel & 31;
    return (red << 3 | red >> 2) << 16 | (green << 2 | green >> 4) << 8 | (blue << 3 | blue >> 2);
}

/* A pixel as 0xRRGGBB. */
static inline uint32_t ronin_pixel(const uint8_t *row, size_t x, lv_color_format_t format) {
    const uint8_t *pixel = row + x * lv_color_format_get_bpp(format) / 8;
    switch (format) {
    case LV_COLOR_FORMAT_I1:
        return ((pixel[0] << x % 8) & 0x80) ? 0xFFFFFF : 0;
    case LV_COLOR_FORMAT_L8:
    case LV_COLOR_FORMAT_AL88:
        return pixel[0] * 0x010101u;
    case LV_COLOR_FORMAT_RGB565:
        return ronin_widen_rgb565((uint32_t)(pixel[1] << 8 | pixel[0]));
#if LV_VERSION_CHECK(9, 3, 0)
    case LV_COLOR_FORMAT_RGB565_SWAPPED:
        return ronin_widen_rgb565((uint32_t)(pixel[0] << 8 | pixel[1]));
#endif
    case LV_COLOR_FORMAT_RGB888:
    case LV_COLOR_FORMAT_XRGB8888:
    case LV_COLOR_FORMAT_ARGB8888:
        return (uint32_t)(pixel[2] << 16 | pixel[1] << 8 | pixel[0]);
    default:
        ronin_fail("the display", "its colour format cannot be recorded");
        return 0;
    }
}

static inline void ronin_write_little_endian(FILE *file, uint32_t value, uint32_t bytes) {
    for (uint32_t i = 0; i < bytes; i++) fputc((uint8_t)(value >> 8 * i), file);
}

static inline void ronin_write_bmp(FILE *file, const lv_draw_buf_t *picture) {
    const uint32_t width = picture->header.w;
    const uint32_t height = picture->header.h;
    const uint32_t padding = width % 4; /* Brings a row of three-byte pixels to a multiple of four. */
    const uint32_t header_size = 54;
    const uint32_t file_size = header_size + (width * 3 + padding) * height;
    const uint32_t planes_and_depth = 1 | 24 << 16;
    const uint32_t header[13] = {file_size, 0, header_size, 40, width, height, planes_and_depth};
    fputs("BM", file);
    for (size_t i = 0; i < sizeof header / sizeof *header; i++) ronin_write_little_endian(file, header[i], 4);
    for (uint32_t y = height; y-- > 0;) {
        const uint8_t *row = (const uint8_t *)lv_draw_buf_goto_xy(picture, 0, y);
        for (uint32_t x = 0; x < width; x++) {
            ronin_write_little_endian(file, ronin_pixel(row, x, (lv_color_format_t)picture->header.cf), 3);
        }
        ronin_write_little_endian(file, 0, padding);
    }
}

static inline void ronin_write_picture(ronin_capture_t *capture) {
    const uint32_t width = (uint32_t)lv_display_get_horizontal_resolution(capture->display);
    const uint32_t height = (uint32_t)lv_display_get_vertical_resolution(capture->display);
    const lv_color_format_t format = capture->display->color_format;
    const uint32_t stride = lv_draw_buf_width_to_stride(width, format);
    const uint32_t size = stride * height + (uint32_t)(LV_COLOR_INDEXED_PALETTE_SIZE(format)) * 4;
    /* LVGL's own heap is as small as the device's, and has no room for a screen. */
    void *memory = memset(ronin_resize(NULL, size + LV_DRAW_BUF_ALIGN), 0, size + LV_DRAW_BUF_ALIGN);
    lv_draw_buf_t picture;
    lv_draw_buf_init(&picture, width, height, format, stride, lv_draw_buf_align(memory, format), size);
    ronin_redraw(capture->display, &picture);

    FILE *file = ronin_create(ronin_picture_path(capture, capture->frame));
    ronin_write_bmp(file, &picture);
    ronin_finish_writing(capture, file);
    fclose(file);
    free(memory);
}

/* ---- Events ---- */

static inline void ronin_note_flush(ronin_capture_t *capture) {
    const lv_area_t *area = &capture->display->refreshed_area;
    ronin_log_add(&capture->flushed, area, NULL);
    /* In this mode any invalidation is of the whole screen, and sends no event. */
    if (capture->display->render_mode == LV_DISPLAY_RENDER_MODE_FULL) {
        ronin_log_add(&capture->invalidated, area, "screen");
    }
}

static inline void ronin_end_frame(ronin_capture_t *capture) {
    ronin_write_line(capture, &capture->flushed);
    ronin_write_line(capture, &capture->invalidated);
    ronin_write_picture(capture);
    capture->frame++;
    /* LVGL would now sleep until something is invalidated, and a change that forgot to do so would go unseen. */
    if (capture->display->refr_timer) lv_timer_resume(capture->display->refr_timer);
}

static inline void ronin_release(ronin_capture_t *capture) {
    ronin_log_clear(&capture->flushed);
    ronin_log_clear(&capture->invalidated);
    fclose(capture->flushed.file);
    fclose(capture->invalidated.file);
    free(capture->folder);
    free(capture);
}

static inline void ronin_on_event(lv_event_t *event) {
    ronin_capture_t *capture = (ronin_capture_t *)lv_event_get_user_data(event);
    const lv_event_code_t code = lv_event_get_code(event);
    /* While rendering, LVGL sends made-up areas to learn how the rounder treats them. */
    if (code == LV_EVENT_INVALIDATE_AREA && !capture->display->rendering_in_progress) {
        const lv_area_t *area = (const lv_area_t *)lv_event_get_param(event);
        ronin_log_add(&capture->invalidated, area, ronin_label(capture->display, area));
    } else if (code == LV_EVENT_FLUSH_START) {
        ronin_note_flush(capture);
    } else if (code == LV_EVENT_REFR_READY) {
        ronin_end_frame(capture);
    } else if (code == LV_EVENT_DELETE) {
        lv_display_remove_event_cb_with_user_data(capture->display, ronin_on_event, capture);
        ronin_release(capture);
    }
}

/* Records `display` into `folder` until the display is deleted or the program ends. An earlier run is replaced. */
static inline void ronin_capture_attach(lv_display_t *display, const char *folder) {
    if (!display || !folder || !*folder) ronin_fail("ronin_capture_attach", "it needs a display and a folder");
    ronin_capture_t *capture = (ronin_capture_t *)ronin_resize(NULL, sizeof *capture);
    memset(capture, 0, sizeof *capture);
    capture->display = display;
    capture->folder = ronin_copy_text(folder);
    ronin_make_folders(capture->folder);
    ronin_remove_earlier_run(capture);
    capture->flushed.file = ronin_create(ronin_path(capture, "rects.jsonl"));
    capture->invalidated.file = ronin_create(ronin_path(capture, "invalidated.jsonl"));
    ronin_write_settings(capture, display->refr_timer ? display->refr_timer->period : LV_DEF_REFR_PERIOD);

    /* Going before the program's own callbacks, it sees each area as it was before any rounder. */
    lv_display_add_event_cb(display, ronin_on_event, (lv_event_code_t)(LV_EVENT_ALL | LV_EVENT_PREPROCESS), capture);
    /* Frame 0 is the whole screen, however late this is called. */
    lv_obj_t *whole = display->sys_layer;
    if (display->inv_p == 0 || !lv_area_is_in(&whole->coords, &display->inv_areas[0], 0)) lv_obj_invalidate(whole);
}

#endif
