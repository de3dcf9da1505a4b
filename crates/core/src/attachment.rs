//! Room for an extension's own data, whose type the engine does not know.

use std::any::Any;

/// Any data that can go with a world when that is cloned or sent to another thread.
trait Data: Any + Send {
    fn boxed_clone(&self) -> Box<dyn Data>;
}

impl<T: Any + Send + Clone> Data for T {
    fn boxed_clone(&self) -> Box<dyn Data> {
        Box::new(self.clone())
    }
}

/// At most one value, which takes no memory until it is first needed.
#[derive(Default)]
pub struct Attachment(Option<Box<dyn Data>>);

impl Attachment {
    #[inline]
    pub fn get<T: Any>(&self) -> Option<&T> {
        (self.0.as_deref()? as &dyn Any).downcast_ref()
    }

    #[inline]
    pub fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        (self.0.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    /// A value of another type is replaced.
    #[inline]
    pub fn get_or_default<T: Any + Send + Clone + Default>(&mut self) -> &mut T {
        if self.get::<T>().is_none() {
            self.0 = Some(Box::<T>::default());
        }
        self.get_mut().unwrap_or_else(|| unreachable!("it was put there above"))
    }

    pub fn clear(&mut self) {
        self.0 = None;
    }
}

impl Clone for Attachment {
    fn clone(&self) -> Self {
        Self(self.0.as_deref().map(Data::boxed_clone))
    }
}
