// SPDX-License-Identifier: Apache-2.0
/* Reads colours as CSS writes them, and knows the shapes of nodes. */
#include "scheme/looks.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define HEX_DIGITS "0123456789abcdefABCDEF"

static const struct {
    const char *name;
    uint32_t rgb;
} named_colours[] = {{"aliceblue", 0xf0f8ff},
                     {"antiquewhite", 0xfaebd7},
                     {"aqua", 0x00ffff},
                     {"aquamarine", 0x7fffd4},
                     {"azure", 0xf0ffff},
                     {"beige", 0xf5f5dc},
                     {"bisque", 0xffe4c4},
                     {"black", 0x000000},
                     {"blanchedalmond", 0xffebcd},
                     {"blue", 0x0000ff},
                     {"blueviolet", 0x8a2be2},
                     {"brown", 0xa52a2a},
                     {"burlywood", 0xdeb887},
                     {"cadetblue", 0x5f9ea0},
                     {"chartreuse", 0x7fff00},
                     {"chocolate", 0xd2691e},
                     {"coral", 0xff7f50},
                     {"cornflowerblue", 0x6495ed},
                     {"cornsilk", 0xfff8dc},
                     {"crimson", 0xdc143c},
                     {"cyan", 0x00ffff},
                     {"darkblue", 0x00008b},
                     {"darkcyan", 0x008b8b},
                     {"darkgoldenrod", 0xb8860b},
                     {"darkgray", 0xa9a9a9},
                     {"darkgreen", 0x006400},
                     {"darkgrey", 0xa9a9a9},
                     {"darkkhaki", 0xbdb76b},
                     {"darkmagenta", 0x8b008b},
                     {"darkolivegreen", 0x556b2f},
                     {"darkorange", 0xff8c00},
                     {"darkorchid", 0x9932cc},
                     {"darkred", 0x8b0000},
                     {"darksalmon", 0xe9967a},
                     {"darkseagreen", 0x8fbc8f},
                     {"darkslateblue", 0x483d8b},
                     {"darkslategray", 0x2f4f4f},
                     {"darkslategrey", 0x2f4f4f},
                     {"darkturquoise", 0x00ced1},
                     {"darkviolet", 0x9400d3},
                     {"deeppink", 0xff1493},
                     {"deepskyblue", 0x00bfff},
                     {"dimgray", 0x696969},
                     {"dimgrey", 0x696969},
                     {"dodgerblue", 0x1e90ff},
                     {"firebrick", 0xb22222},
                     {"floralwhite", 0xfffaf0},
                     {"forestgreen", 0x228b22},
                     {"fuchsia", 0xff00ff},
                     {"gainsboro", 0xdcdcdc},
                     {"ghostwhite", 0xf8f8ff},
                     {"gold", 0xffd700},
                     {"goldenrod", 0xdaa520},
                     {"gray", 0x808080},
                     {"green", 0x008000},
                     {"greenyellow", 0xadff2f},
                     {"grey", 0x808080},
                     {"honeydew", 0xf0fff0},
                     {"hotpink", 0xff69b4},
                     {"indianred", 0xcd5c5c},
                     {"indigo", 0x4b0082},
                     {"ivory", 0xfffff0},
                     {"khaki", 0xf0e68c},
                     {"lavender", 0xe6e6fa},
                     {"lavenderblush", 0xfff0f5},
                     {"lawngreen", 0x7cfc00},
                     {"lemonchiffon", 0xfffacd},
                     {"lightblue", 0xadd8e6},
                     {"lightcoral", 0xf08080},
                     {"lightcyan", 0xe0ffff},
                     {"lightgoldenrodyellow", 0xfafad2},
                     {"lightgray", 0xd3d3d3},
                     {"lightgreen", 0x90ee90},
                     {"lightgrey", 0xd3d3d3},
                     {"lightpink", 0xffb6c1},
                     {"lightsalmon", 0xffa07a},
                     {"lightseagreen", 0x20b2aa},
                     {"lightskyblue", 0x87cefa},
                     {"lightslategray", 0x778899},
                     {"lightslategrey", 0x778899},
                     {"lightsteelblue", 0xb0c4de},
                     {"lightyellow", 0xffffe0},
                     {"lime", 0x00ff00},
                     {"limegreen", 0x32cd32},
                     {"linen", 0xfaf0e6},
                     {"magenta", 0xff00ff},
                     {"maroon", 0x800000},
                     {"mediumaquamarine", 0x66cdaa},
                     {"mediumblue", 0x0000cd},
                     {"mediumorchid", 0xba55d3},
                     {"mediumpurple", 0x9370db},
                     {"mediumseagreen", 0x3cb371},
                     {"mediumslateblue", 0x7b68ee},
                     {"mediumspringgreen", 0x00fa9a},
                     {"mediumturquoise", 0x48d1cc},
                     {"mediumvioletred", 0xc71585},
                     {"midnightblue", 0x191970},
                     {"mintcream", 0xf5fffa},
                     {"mistyrose", 0xffe4e1},
                     {"moccasin", 0xffe4b5},
                     {"navajowhite", 0xffdead},
                     {"navy", 0x000080},
                     {"oldlace", 0xfdf5e6},
                     {"olive", 0x808000},
                     {"olivedrab", 0x6b8e23},
                     {"orange", 0xffa500},
                     {"orangered", 0xff4500},
                     {"orchid", 0xda70d6},
                     {"palegoldenrod", 0xeee8aa},
                     {"palegreen", 0x98fb98},
                     {"paleturquoise", 0xafeeee},
                     {"palevioletred", 0xdb7093},
                     {"papayawhip", 0xffefd5},
                     {"peachpuff", 0xffdab9},
                     {"peru", 0xcd853f},
                     {"pink", 0xffc0cb},
                     {"plum", 0xdda0dd},
                     {"powderblue", 0xb0e0e6},
                     {"purple", 0x800080},
                     {"rebeccapurple", 0x663399},
                     {"red", 0xff0000},
                     {"rosybrown", 0xbc8f8f},
                     {"royalblue", 0x4169e1},
                     {"saddlebrown", 0x8b4513},
                     {"salmon", 0xfa8072},
                     {"sandybrown", 0xf4a460},
                     {"seagreen", 0x2e8b57},
                     {"seashell", 0xfff5ee},
                     {"sienna", 0xa0522d},
                     {"silver", 0xc0c0c0},
                     {"skyblue", 0x87ceeb},
                     {"slateblue", 0x6a5acd},
                     {"slategray", 0x708090},
                     {"slategrey", 0x708090},
                     {"snow", 0xfffafa},
                     {"springgreen", 0x00ff7f},
                     {"steelblue", 0x4682b4},
                     {"tan", 0xd2b48c},
                     {"teal", 0x008080},
                     {"thistle", 0xd8bfd8},
                     {"tomato", 0xff6347},
                     {"transparent", 0xffffff},
                     {"turquoise", 0x40e0d0},
                     {"violet", 0xee82ee},
                     {"wheat", 0xf5deb3},
                     {"white", 0xffffff},
                     {"whitesmoke", 0xf5f5f5},
                     {"yellow", 0xffff00},
                     {"yellowgreen", 0x9acd32}};

/* Those of Cytoscape, which draws Meshery's designs, and three that Meshery's own models use. */
const char *const mp_outlines[] = {"circle",
                                   "ellipse",
                                   "square",
                                   "rectangle",
                                   "round-rectangle",
                                   "bottom-round-rectangle",
                                   "cut-rectangle",
                                   "barrel",
                                   "cylinder",
                                   "shield",
                                   "triangle",
                                   "round-triangle",
                                   "diamond",
                                   "round-diamond",
                                   "rhomboid",
                                   "right-rhomboid",
                                   "pentagon",
                                   "round-pentagon",
                                   "hexagon",
                                   "round-hexagon",
                                   "concave-hexagon",
                                   "heptagon",
                                   "round-heptagon",
                                   "octagon",
                                   "round-octagon",
                                   "star",
                                   "tag",
                                   "round-tag",
                                   "vee",
                                   "polygon",
                                   NULL};

const char *mp_looks_key(enum mp_kind kind) {
    if (kind == MP_KIND_MODEL)
        return "metadata";
    return kind == MP_KIND_COMPONENT ? "styles" : NULL;
}

struct mp_node *mp_looks_of(enum mp_kind kind, const struct mp_node *root) {
    return mp_looks_key(kind) ? mp_node_get(root, mp_looks_key(kind)) : NULL;
}

static bool parse_hex(uint32_t *out, const char *digits) {
    size_t count = strspn(digits, HEX_DIGITS);
    if (digits[count] || (count != 3 && count != 4 && count != 6 && count != 8))
        return false;
    char six[7] = {0};
    for (size_t i = 0; i < 6; i++)
        six[i] = digits[count < 6 ? i / 2 : i];
    *out = (uint32_t)strtoul(six, NULL, 16);
    return true;
}

/* Reads "A, B, C)", with an optional opacity. A percentage is a part of `full`. */
static bool parse_arguments(double out[4], const char *text, double full) {
    size_t count = 0;
    for (; count < 4; count++) {
        text += strspn(text, count ? " ,/" : " ");
        char *end = NULL;
        double number = strtod(text, &end);
        if (end == text || !isfinite(number))
            break;
        out[count] = *end == '%' ? number / 100 * full : number;
        text = *end == '%' ? end + 1 : end;
        if (mp_text_starts_with(text, "deg"))
            text += strlen("deg");
    }
    return count >= 3 && mp_text_equal(text + strspn(text, " "), ")");
}

static double clamp(double value, double least, double most) {
    return fmax(least, fmin(value, most));
}

static bool parse_function(uint32_t *out, const char *text) {
    bool is_hsl = strncasecmp(text, "hsl", 3) == 0;
    if (!is_hsl && strncasecmp(text, "rgb", 3) != 0)
        return false;
    text += text[3] == 'a' || text[3] == 'A' ? 4 : 3;
    double values[4] = {0};
    if (*text != '(' || !parse_arguments(values, text + 1, is_hsl ? 100 : 255))
        return false;
    *out = 0;
    for (size_t i = 0; i < 3; i++) {
        double channel = values[i];
        if (is_hsl) { /* the formula of CSS Color 4 */
            double lightness = clamp(values[2] / 100, 0, 1);
            double reach = clamp(values[1] / 100, 0, 1) * fmin(lightness, 1 - lightness);
            double sector = fmod(24 - 4 * (double)i + fmod(values[0], 360) / 30, 12);
            channel = 255 * (lightness - reach * clamp(fmin(sector - 3, 9 - sector), -1, 1));
        }
        *out = *out << 8 | (uint32_t)lround(clamp(channel, 0, 255));
    }
    return true;
}

bool mp_colour_parse(uint32_t *out, const char *text) {
    if (*text == '#')
        return parse_hex(out, text + 1);
    for (size_t i = 0; i < MP_COUNT(named_colours); i++) {
        if (mp_text_equal_nocase(text, named_colours[i].name)) {
            *out = named_colours[i].rgb;
            return true;
        }
    }
    return parse_function(out, text);
}

const char *mp_colour_mended(struct mp_arena *arena, const char *text) {
    uint32_t rgb = 0;
    text = mp_text_trim(arena, text);
    if (strlen(text) == 6 && parse_hex(&rgb, text))
        return mp_arena_printf(arena, "#%s", text);
    return mp_colour_parse(&rgb, text) ? text : NULL;
}

const char *mp_colour_help(struct mp_arena *arena, const char *text) {
    struct mp_nearest nearest = {.word = text};
    for (size_t i = 0; i < MP_COUNT(named_colours); i++)
        mp_nearest_offer(&nearest, named_colours[i].name);
    const char *meant = mp_colour_mended(arena, text);
    if (meant || nearest.best)
        return mp_arena_printf(arena, "did you mean \"%s\"?", meant ? meant : nearest.best);
    return "write it like " MP_COLOUR_FORMS;
}

bool mp_outline_is_known(const char *text) {
    static const char *const older[] = {"roundrectangle", "bottomroundrectangle", "cutrectangle", "concavehexagon",
                                        NULL};
    /* A name that Cytoscape does not know gives a circle, so that one comes out right in any case. */
    return mp_text_in(text, mp_outlines) || mp_text_in(text, older) || mp_text_equal_nocase(text, "circle");
}

const char *mp_outline_mended(struct mp_arena *arena, const char *text) {
    char *name = mp_text_lower(arena, mp_text_trim(arena, text));
    for (char *gap = strpbrk(name, " _"); gap; gap = strpbrk(gap, " _"))
        *gap = '-';
    return mp_text_in(name, mp_outlines) ? name : NULL;
}

const char *mp_outline_help(struct mp_arena *arena, const char *text) {
    struct mp_nearest nearest = {.word = text};
    struct mp_strings names = {0};
    for (const char *const *name = mp_outlines; *name; name++) {
        mp_nearest_offer(&nearest, *name);
        MP_PUSH(arena, &names, *name);
    }
    const char *meant = mp_outline_mended(arena, text);
    if (meant || nearest.best)
        return mp_arena_printf(arena, "did you mean %s?", meant ? meant : nearest.best);
    return mp_arena_printf(arena, "the shapes are %s", mp_text_join(arena, &names, ", "));
}
