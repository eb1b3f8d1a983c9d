import java.io.*;
import java.math.*;
import java.util.*;
import java.util.stream.*;

/** Uses what contest programs usually do, so that the JVM lists the classes worth sharing. */
public class Usual {
    public static void main(String[] arguments) throws IOException {
        Scanner scanner = new Scanner(new BufferedInputStream(input("1 2 3.5 4 word\nline\n")));
        long sum = scanner.hasNextInt() ? scanner.nextInt() + scanner.nextLong() : 0;
        double real = scanner.nextDouble();
        BigInteger large = scanner.nextBigInteger().pow(99).mod(BigInteger.TEN);
        String word = scanner.next() + scanner.nextLine() + scanner.hasNext() + sum + real;

        BufferedReader reader = new BufferedReader(new InputStreamReader(input("3 1 2\n4\n5\n")));
        int[] numbers = Arrays.stream(reader.readLine().split("\\s+")).mapToInt(Integer::parseInt).toArray();
        sum += Long.parseLong(new StringTokenizer(reader.readLine()).nextToken());
        sum += new StreamTokenizer(reader).nextToken() + new DataInputStream(input("6")).read();

        Arrays.sort(numbers);
        List<Integer> list = IntStream.of(numbers).boxed().collect(Collectors.toList());
        list.sort((first, second) -> second - first);
        Collections.sort(list, Comparator.comparingInt(number -> -number));
        Map<Integer, Integer> counts = new HashMap<>();
        list.forEach(number -> counts.merge(number, 1, Integer::sum));
        List<Collection<?>> collections = Arrays.asList(
            new TreeMap<>(counts).entrySet(), new TreeSet<>(list), new HashSet<>(list),
            new PriorityQueue<>(list), new ArrayDeque<>(list), new LinkedList<>(list));

        PrintWriter writer = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        writer.printf("%d %.2f %s %s%n", sum, real, word, new BigDecimal(large));
        writer.println(collections.stream().map(String::valueOf).collect(Collectors.joining(" ")));
        writer.println(new Random(1).nextInt(9) + " " + new BitSet(9) + new Stack<Integer>());
        writer.flush();
    }

    static InputStream input(String text) {
        return new ByteArrayInputStream(text.getBytes());
    }
}
