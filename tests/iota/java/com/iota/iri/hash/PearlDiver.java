package com.iota.iri.hash;

/** The native methods of IRI's class until April 2019, in each form that they have had. */
public class PearlDiver {
  public static native boolean exlib_init();

  public static native boolean exlib_search(int[] trits, int mwm);

  public static native boolean exlib_search(byte[] trits, int mwm);

  public static native boolean exlib_search(byte[] trits, int mwm, int threads);

  public static native void exlib_cancel();

  public static native void exlib_destroy();
}
