//! Asks Linux to back large arrays with huge pages, as NumPy does.
//!
//! Graph kernels jump through arrays of many megabytes, and with small pages most jumps miss the
//! TLB. No safe interface gives this advice for a `Vec`.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

const LARGE: usize = 4 << 20;
const PAGE: usize = 4096;

struct Advised;

#[global_allocator]
static ALLOCATOR: Advised = Advised;

fn advised(start: *mut u8, size: usize) -> *mut u8 {
    if size >= LARGE && !start.is_null() {
        // From the start of the page, so that the mapping stays whole and can grow in place.
        let before = start.addr() % PAGE;
        let page = start.wrapping_sub(before).cast();
        // SAFETY: this advice changes no content, and a refusal is harmless.
        unsafe { libc::madvise(page, before + size, libc::MADV_HUGEPAGE) };
    }
    start
}

// SAFETY: every call goes to the system's allocator with its arguments unchanged.
unsafe impl GlobalAlloc for Advised {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(start, layout, size) }, size)
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        unsafe { System.dealloc(start, layout) }
    }
}
