import static com.iota.iri.crypto.PearlDiver.*;
import static com.iota.iri.hash.PearlDiver.*;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Calls libdcurl.so as IRI does, and checks the results with a Curl-P of its own. */
public class JniTest {
  private static final int TRITS = 8019;
  private static final int NONCE = TRITS - 81;
  private static final int WEIGHT = 9;
  private static final Random RANDOM = new Random(1);

  public static void main(String[] arguments) throws Exception {
    System.loadLibrary("dcurl");
    check(!exlibSearch(transaction(), WEIGHT, 0), "a search before init fails");

    check(exlibInit(), "init");
    check(exlibInit(new byte[] {'x'}, 1), "init with a broker");
    checkSearch(trits -> exlibSearch(trits, WEIGHT, 0));
    checkCancel(trits -> exlibSearch(trits, 81, 1), () -> exlibCancel());
    checkRefusals();
    exlibDestroy();
    check(!exlibSearch(transaction(), WEIGHT, 0), "a search after destroy fails");

    check(exlib_init(), "the early init");
    checkSearch(trits -> exlib_search(trits, WEIGHT));
    checkSearch(trits -> exlib_search(trits, WEIGHT, 1));
    checkSearch(JniTest::searchAsInts);
    checkCancel(trits -> exlib_search(trits, 81), () -> exlib_cancel());
    exlib_destroy();
    check(!exlib_search(transaction(), WEIGHT), "a search after the early destroy fails");
  }

  private static void checkSearch(Predicate<byte[]> search) {
    byte[] original = transaction();
    byte[] trits = original.clone();
    check(search.test(trits), "the search succeeds");
    check(Arrays.equals(trits, 0, NONCE, original, 0, NONCE), "only the nonce changes");
    check(Arrays.equals(hash(trits), 243 - WEIGHT, 243, new int[WEIGHT], 0, WEIGHT), "the hash has the weight");
  }

  private static void checkCancel(Predicate<byte[]> search, Runnable cancel) throws Exception {
    byte[] original = transaction();
    byte[] trits = original.clone();
    CompletableFuture<Boolean> found = CompletableFuture.supplyAsync(() -> search.test(trits));
    while (!found.isDone()) {
      Thread.sleep(20);
      cancel.run();
    }
    check(!found.get() && Arrays.equals(trits, original), "a cancelled search fails and changes nothing");
  }

  private static void checkRefusals() {
    check(!exlibSearch(null, WEIGHT, 0), "null is refused");
    check(!exlibSearch(new byte[TRITS - 1], WEIGHT, 0), "a short array is refused");
    check(!exlibSearch(transaction(), 244, 0), "a weight beyond the hash is refused");
    int[] wide = new int[TRITS];
    wide[5] = 256;
    check(!exlib_search(wide, WEIGHT), "a value that is no trit is refused");
  }

  private static boolean searchAsInts(byte[] trits) {
    int[] wide = IntStream.range(0, TRITS).map(i -> trits[i]).toArray();
    boolean found = exlib_search(wide, WEIGHT);
    for (int i = 0; i < TRITS; i++) trits[i] = (byte) wide[i];
    return found;
  }

  private static byte[] transaction() {
    byte[] trits = new byte[TRITS];
    for (int i = 0; i < TRITS; i++) trits[i] = (byte) (RANDOM.nextInt(3) - 1);
    return trits;
  }

  private static int[] hash(byte[] trits) {
    int[] box = {1, 0, -1, 1, -1, 0, -1, 1, 0};
    int[] state = new int[729];
    for (int block = 0; block < TRITS; block += 243) {
      for (int i = 0; i < 243; i++) state[i] = trits[block + i];
      for (int round = 0; round < 81; round++) {
        int[] old = state.clone();
        for (int i = 0; i < 729; i++) state[i] = box[4 + old[364 * i % 729] + 3 * old[364 * (i + 1) % 729]];
      }
    }
    return state;
  }

  private static void check(boolean holds, String claim) {
    if (!holds) throw new AssertionError(claim);
  }
}
