/* Stands in front of libstdc++'s own header in a checking build. Its debug mode reads the whole
   range at each binary search and each step of a heap, which would make a right program
   quadratic. Those checks are kept for short ranges only. */
#pragma GCC system_header
#include_next <debug/debug.h>

#if defined _GLIBCXX_DEBUG && !defined JUDGE_IF_SHORT
#define JUDGE_IF_SHORT(first, last, check) \
    do { if (std::distance(first, last) <= 64) { check; } } while (false)

#undef __glibcxx_requires_heap
#define __glibcxx_requires_heap(first, last) \
    JUDGE_IF_SHORT(first, last, __glibcxx_check_heap(first, last))
#undef __glibcxx_requires_heap_pred
#define __glibcxx_requires_heap_pred(first, last, less) \
    JUDGE_IF_SHORT(first, last, __glibcxx_check_heap_pred(first, last, less))
#undef __glibcxx_requires_partitioned_lower
#define __glibcxx_requires_partitioned_lower(first, last, value) \
    JUDGE_IF_SHORT(first, last, __glibcxx_check_partitioned_lower(first, last, value))
#undef __glibcxx_requires_partitioned_upper
#define __glibcxx_requires_partitioned_upper(first, last, value) \
    JUDGE_IF_SHORT(first, last, __glibcxx_check_partitioned_upper(first, last, value))
#undef __glibcxx_requires_partitioned_lower_pred
#define __glibcxx_requires_partitioned_lower_pred(first, last, value, less) \
    JUDGE_IF_SHORT(first, last, __glibcxx_check_partitioned_lower_pred(first, last, value, less))
#undef __glibcxx_requires_partitioned_upper_pred
#define __glibcxx_requires_partitioned_upper_pred(first, last, value, less) \
    JUDGE_IF_SHORT(first, last, __glibcxx_check_partitioned_upper_pred(first, last, value, less))
#endif
