// This program divides by zero when n is 5.
#include <cstdio>

int main() {
    int n;
    scanf("%d", &n);
    printf("%d\n", 100 / (n - 5));
}
