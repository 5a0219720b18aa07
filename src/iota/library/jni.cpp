// The native methods of the PearlDiver classes in DLTcollab's fork of IRI.
#include <jni.h>

#include "algos/primitives/curl.hpp"
#include "src/iota/library/session.hpp"
#include "src/iota/transaction.hpp"

using namespace warpminer;
using namespace warpminer::iota;

namespace {

constexpr jsize transaction_trits = 3 * transaction_trytes;
constexpr jsize nonce_start = 3 * field::nonce.offset;
constexpr jsize nonce_trits = 3 * field::nonce.size;

template <class Array, class Element>
using GetRegion = void (JNIEnv::*)(Array, jsize, jsize, Element*);
template <class Array, class Element>
using SetRegion = void (JNIEnv::*)(Array, jsize, jsize, const Element*);

// The array is copied, since one that stayed pinned during a search could hold up the garbage collector.
template <class Array, class Element>
bool search_array(JNIEnv* java, Array array, jint weight, jint threads, GetRegion<Array, Element> get,
                  SetRegion<Array, Element> set) {
  if (array == nullptr || java->GetArrayLength(array) != transaction_trits) return false;
  std::vector<Element> elements(transaction_trits);
  (java->*get)(array, 0, transaction_trits, elements.data());
  for (const Element element : elements) {
    if (element < -1 || element > 1) return false;
  }

  std::vector<curl::Trit> trits(elements.begin(), elements.end());
  const std::optional<std::string> finished = session::search(text_of(curl::to_trytes(trits)), weight, threads);
  if (!finished) return false;
  curl::read_trytes(bytes_of(field::nonce.in(*finished)), trits);
  elements.assign(trits.begin(), trits.begin() + nonce_trits);
  (java->*set)(array, nonce_start, nonce_trits, elements.data());
  return true;
}

jboolean search(JNIEnv* java, jbyteArray trits, jint weight, jint threads) {
  return session::or_nothing([&] {
    return search_array(java, trits, weight, threads, &JNIEnv::GetByteArrayRegion, &JNIEnv::SetByteArrayRegion);
  });
}

jboolean search(JNIEnv* java, jintArray trits, jint weight, jint threads) {
  return session::or_nothing([&] {
    return search_array(java, trits, weight, threads, &JNIEnv::GetIntArrayRegion, &JNIEnv::SetIntArrayRegion);
  });
}

}  // namespace

extern "C" {

// com.iota.iri.crypto.PearlDiver. Since March 2020 exlibInit also gets a broker's address, which is of no use here.
JNIEXPORT jboolean Java_com_iota_iri_crypto_PearlDiver_exlibInit(JNIEnv*, jclass) { return session::start().any(); }
JNIEXPORT void Java_com_iota_iri_crypto_PearlDiver_exlibCancel(JNIEnv*, jclass) { session::interrupt(); }
JNIEXPORT void Java_com_iota_iri_crypto_PearlDiver_exlibDestroy(JNIEnv*, jclass) { session::end(); }

JNIEXPORT jboolean Java_com_iota_iri_crypto_PearlDiver_exlibSearch(JNIEnv* java, jclass, jbyteArray trits, jint weight,
                                                                   jint threads) {
  return search(java, trits, weight, threads);
}

// com.iota.iri.hash.PearlDiver, until April 2019.
JNIEXPORT jboolean Java_com_iota_iri_hash_PearlDiver_exlib_1init(JNIEnv*, jclass) { return session::start().any(); }
JNIEXPORT void Java_com_iota_iri_hash_PearlDiver_exlib_1cancel(JNIEnv*, jclass) { session::interrupt(); }
JNIEXPORT void Java_com_iota_iri_hash_PearlDiver_exlib_1destroy(JNIEnv*, jclass) { session::end(); }

// Its exlib_search had three signatures. With no symbol of the short name, Java looks for one that spells them out.
JNIEXPORT jboolean Java_com_iota_iri_hash_PearlDiver_exlib_1search___3II(JNIEnv* java, jclass, jintArray trits,
                                                                         jint weight) {
  return search(java, trits, weight, 0);
}

JNIEXPORT jboolean Java_com_iota_iri_hash_PearlDiver_exlib_1search___3BI(JNIEnv* java, jclass, jbyteArray trits,
                                                                         jint weight) {
  return search(java, trits, weight, 0);
}

JNIEXPORT jboolean Java_com_iota_iri_hash_PearlDiver_exlib_1search___3BII(JNIEnv* java, jclass, jbyteArray trits,
                                                                          jint weight, jint threads) {
  return search(java, trits, weight, threads);
}

}  // extern "C"
