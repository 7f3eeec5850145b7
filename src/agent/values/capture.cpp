// Copies a variable, and what it refers to, out of the program's memory.
//
// Runs in probes: it takes no lock, allocates nothing and calls nothing that might.
#include "agent/values/capture.h"

#include <algorithm>
#include <cstring>

#include "agent/sampling/readable.h"
#include "base/compiler.h"
#include "base/last_error.h"

namespace clrscope::agent {
namespace {

using State = CapturedNode::State;

// Other threads may be writing it, so it is read once.
template <class Value>
Value load(Address address) {
    Value value;
    std::memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
    hold_in_register(value);
    return value;
}

uint64_t load_bits(Address address, uint32_t size) {
    switch (size) {
        case 1: return load<uint8_t>(address);
        case 2: return load<uint16_t>(address);
        case 4: return load<uint32_t>(address);
        default: return load<uint64_t>(address);
    }
}

}  // namespace

void MissingTypes::add(TypeHandle handle) {
    const auto so_far = std::span(handles).first(count);
    if (count < handles.size() && std::ranges::find(so_far, handle) == so_far.end()) handles[count++] = handle;
}

CLRSCOPE_ALWAYS_INLINE void Capture::read_scalar(const ValueType& type, Address address) {
    add(&type).bits = {load_bits(address, type.size), type.size > 8 ? load<uint64_t>(address + 8) : 0};
}

// Most values are numbers, and those take no call.
CLRSCOPE_ALWAYS_INLINE void Capture::read(const ValueType& type, Place place, uint32_t depth) {
    if (type.shape == ValueType::Shape::scalar) return read_scalar(type, place.address);
    if (type.is_class) return read_object({load<Address>(place.address), place.is_sure}, depth);
    read_content(type, place, depth);
}

void Capture::variable(const ValueType* type, TypeHandle handle, bool is_by_ref, const void* place) {
    if (!type && place) type = find(handle);
    if (!type || !place) return void(add(nullptr, State::unread));
    const auto address = reinterpret_cast<Address>(place);
    if (is_by_ref) return read_through(*type, load<Address>(address), limits_.depth);
    read(*type, {address, true}, limits_.depth);
}

void Capture::read_through(const ValueType& target, Address pointer, uint32_t depth) {
    if (pointer == 0) return void(add(nullptr, State::null));
    if (is_on_stack(pointer)) return read(target, {pointer, true}, depth);
    if (!can_read(pointer, target.size)) return void(add(&target, State::unread));
    read(target, {pointer, false}, depth);
}

void Capture::read_object(Place object, uint32_t depth) {
    if (object.address == 0) return void(add(nullptr, State::null));
    const ValueType* const type = type_of(object);
    if (!type) return void(add(nullptr, State::unread));
    if (type->shape == ValueType::Shape::string) return read_string(*type, object.address);
    read_content(*type, {object.address + (type->is_class ? 0 : layout_.boxed_value), true}, depth);
}

void Capture::read_content(const ValueType& type, Place place, uint32_t depth) {
    using enum ValueType::Shape;
    const auto at = [&](size_t field) { return place.address + type.fields[field].offset; };
    const auto bits_of = [&](size_t field) { return load_bits(at(field), type.fields[field].type->size); };
    switch (type.shape) {
        case opaque:
        case reference: return void(add(&type, State::unread));
        case by_ref: return read_through(*type.element, load<Address>(place.address), depth);
        case scalar: return read_scalar(type, place.address);
        case offset_date: add(&type).bits = {load<uint64_t>(at(0)), load<uint16_t>(at(1))}; return;
        case string: return read_string(type, place.address);
        case array:
            return read_items(type, *type.element, place + type.first_item,
                              load<uint32_t>(place.address + layout_.array_length), depth);
        case list: return read_list(type, place, depth);
        case span: return read_span(type, place, depth);
        case nullable:
            if (bits_of(0) == 0) return void(add(nullptr, State::null));
            return read(*type.fields[1].type, {at(1), place.is_sure}, depth);
        case task: return read_task(type, place, load<uint32_t>(at(0)), depth);
        case value_task:
            if (const auto object = load<Address>(at(0))) return read_object({object, place.is_sure}, depth);
            return read_task(type, place, task_state::ran_to_completion, depth);
        case record: break;
    }
    CapturedNode& node = add(&type);
    node.length = static_cast<uint32_t>(type.fields.size());
    if (depth == 0) return;
    for (const ValueField& field : type.fields) {
        if (!has_room()) break;
        read(*field.type, place + field.offset, depth - 1);
        ++node.children;
    }
}

void Capture::read_string(const ValueType& type, Address object) {
    read_text(type, object + type.fields[1].offset, load<uint32_t>(object + type.fields[0].offset));
}

void Capture::read_text(const ValueType& type, Address first, uint32_t length) {
    CapturedNode& node = add(&type);
    const size_t fitting = (end_ - next_) * sizeof(CapturedNode) / sizeof(char16_t);
    node.is_text = true;
    node.length = length;
    node.children = static_cast<uint16_t>(std::min<size_t>({length, limits_.characters, fitting}));
    if (node.children == 0) return;
    std::memcpy(static_cast<void*>(next_), reinterpret_cast<const void*>(first), node.children * sizeof(char16_t));
    next_ += node.nodes_of_text();
}

void Capture::read_items(const ValueType& type, const ValueType& item, Place first, uint32_t length, uint32_t depth) {
    CapturedNode& node = add(&type);
    node.length = length;
    const uint32_t wanted = depth == 0 || item.size == 0 ? 0 : std::min(length, limits_.items);
    for (; node.children < wanted && has_room(); ++node.children) {
        read(item, first + size_t{node.children} * item.size, depth - 1);
    }
}

void Capture::read_list(const ValueType& type, Place place, uint32_t depth) {
    const Place array{load<Address>(place.address + type.fields[0].offset), true};
    const ValueType* const array_type = array.address == 0 ? nullptr : type_of(array);
    if (!array_type || array_type->shape != ValueType::Shape::array) return void(add(&type, State::unread));
    // Another thread may have grown the list since its array was read.
    const uint32_t count = std::min(load<uint32_t>(place.address + type.fields[1].offset),
                                    load<uint32_t>(array.address + layout_.array_length));
    read_items(type, *array_type->element, array + array_type->first_item, count, depth);
}

void Capture::read_span(const ValueType& type, Place place, uint32_t depth) {
    const auto first = load<Address>(place.address + type.fields[0].offset);
    const auto length = load<uint32_t>(place.address + type.fields[1].offset);
    const bool is_text = type.element->form == ValueForm::character;
    const size_t size = size_t{std::min(length, is_text ? limits_.characters : limits_.items)} * type.element->size;
    const bool is_sure = size == 0 || (is_on_stack(first) && is_on_stack(first + size - 1));
    if (!is_sure && !can_read(first, size)) return void(add(&type, State::unread));
    if (is_text) return read_text(type, first, length);
    read_items(type, *type.element, {first, is_sure}, length, depth);
}

void Capture::read_task(const ValueType& type, Place place, uint32_t state, uint32_t depth) {
    CapturedNode& node = add(&type);
    node.bits[0] = state;
    node.length = type.fields.size() > 1 && (state & task_state::ran_to_completion) != 0 ? 1 : 0;
    if (node.length == 0 || depth == 0 || !has_room()) return;
    node.children = 1;
    read(*type.fields[1].type, place + type.fields[1].offset, depth - 1);
}

CapturedNode& Capture::add(const ValueType* type, State state) {
    return *next_++ = CapturedNode{type, {}, 0, 0, false, state};
}

const ValueType* Capture::type_of(Place object) {
    if (!object.is_sure && !can_read_word(object.address)) return nullptr;
    // A collector keeps marks in the lowest bits.
    const TypeHandle handle = load<TypeHandle>(object.address) & ~TypeHandle{7};
    if (const ValueType* const known = types_.find(handle)) return known;
    const LastErrorKept kept;
    const bool is_object = object.is_sure || layout_.is_handle(handle);
    return is_object ? find(handle) : nullptr;
}

const ValueType* Capture::find(TypeHandle handle) {
    const ValueType* const type = types_.find(handle);
    if (!type && handle != 0 && !types_.is_full()) missing_.add(handle);
    return type;
}

bool Capture::is_on_stack(Address address) {
    const LastErrorKept kept;
    const AddressRange in_use = stack_.above(reinterpret_cast<Address>(CLRSCOPE_FRAME_ADDRESS()));
    return in_use.contains(address);
}

bool Capture::can_read_word(Address address) {
    return address % sizeof(void*) == 0 && can_read(address, sizeof(void*));
}

bool Capture::can_read(Address address, size_t size) {
    const LastErrorKept kept;
    bool is_all_readable = address >= page_size && address + size >= address;
    for (Address page = address / page_size * page_size; is_all_readable && page < address + size; page += page_size) {
        is_all_readable = is_readable(page);
    }
    return is_all_readable;
}

}  // namespace clrscope::agent
