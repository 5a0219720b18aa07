package com.iota.iri.crypto;

/** The native methods of IRI's class since April 2019, in each form that they have had. */
public class PearlDiver {
  public static native boolean exlibInit();

  public static native boolean exlibInit(byte[] brokerHost, int length);

  public static native boolean exlibSearch(byte[] trits, int mwm, int threads);

  public static native void exlibCancel();

  public static native void exlibDestroy();
}
