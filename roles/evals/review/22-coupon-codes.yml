before:
  src/coupon.js: |
    export function isCoupon(code) {
      return code.length === 8;
    }

    export function validCoupons(codes) {
      return codes.filter(isCoupon);
    }
after:
  src/coupon.js: |
    const COUPON = /^[A-Z]{4}\d{4}$/g;

    export function isCoupon(code) {
      return COUPON.test(code);
    }

    export function validCoupons(codes) {
      return codes.filter(isCoupon);
    }
bugs:
  - file: src/coupon.js
    quote: "const COUPON = "
    why: A global pattern keeps its position, so every second valid code is refused.
