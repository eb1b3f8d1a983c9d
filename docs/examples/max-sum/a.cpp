// The largest sum of a part of the array. This solution has a bug.
#include <cstdio>

int main() {
    int n = 0;
    scanf("%d", &n);
    long long best = 0, sum = 0;
    for (int i = 0; i < n; i++) {
        long long x;
        scanf("%lld", &x);
        sum = sum > 0 ? sum + x : x;
        if (sum > best) best = sum;
    }
    printf("%lld\n", best);
}
